SELECT c.name, p.name FROM category c LEFT JOIN product p ON p.category_id = c.category_id AND
p.product_id IN (SELECT product_id FROM review WHERE stars = 5);
