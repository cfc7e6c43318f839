SELECT category_id, COUNT(*) FROM product p GROUP BY category_id HAVING COUNT(*) > (SELECT COUNT(*)
FROM category c WHERE c.parent_id = p.category_id) OR category_id IN (SELECT parent_id FROM
category);
