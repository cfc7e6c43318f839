SELECT COUNT(*)
FROM (SELECT r, r AS again, r - r AS nothing, product_id
      FROM (SELECT RANDOM() AS r, product_id FROM product) AS drawn) AS copies
WHERE r = again AND nothing = 0
  AND EXISTS (SELECT 1 FROM product p WHERE p.product_id > copies.nothing - 5);
