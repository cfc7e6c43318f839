SELECT c.name, t.name FROM category c LEFT JOIN LATERAL (SELECT name FROM product p WHERE
p.category_id = c.category_id ORDER BY name LIMIT 2) t ON TRUE;
