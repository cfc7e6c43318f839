SELECT c.name, p.name FROM category c JOIN product p ON p.category_id = c.category_id AND p.price =
(SELECT MAX(price) FROM product q WHERE q.category_id = c.category_id);
