SELECT name, (SELECT MAX(n) FROM (SELECT COUNT(*) AS n FROM review r WHERE r.product_id =
p.product_id GROUP BY stars) t) FROM product p;
