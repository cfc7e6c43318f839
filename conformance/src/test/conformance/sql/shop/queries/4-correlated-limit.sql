SELECT c.name, (SELECT p.name FROM product p WHERE p.category_id = c.category_id ORDER BY p.price
DESC, p.name LIMIT 1) FROM category c;
