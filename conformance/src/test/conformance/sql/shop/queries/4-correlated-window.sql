SELECT name, (SELECT MAX(r) FROM (SELECT RANK() OVER (ORDER BY stars) AS r FROM review v WHERE
v.product_id = p.product_id) t) FROM product p;
