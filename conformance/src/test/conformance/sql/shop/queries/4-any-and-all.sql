SELECT name, price > ALL (SELECT cost FROM supply s WHERE s.product_id = p.product_id), price < ANY
(SELECT cost FROM supply), price <> ALL (SELECT cost FROM supply), price = ANY (SELECT unit_price
FROM order_item) FROM product p;
