WITH cheap AS (SELECT product_id, category_id, price FROM product WHERE price < 20)
SELECT a.product_id, b.id, c.price, (SELECT COUNT(*) FROM cheap d WHERE d.price < b.cost)
FROM cheap a
JOIN cheap b (id, category, cost) ON b.category = a.category_id AND b.cost > a.price
LEFT JOIN cheap c ON c.product_id = b.id + 1
UNION ALL
SELECT product_id, 0, price, 0 FROM cheap;
