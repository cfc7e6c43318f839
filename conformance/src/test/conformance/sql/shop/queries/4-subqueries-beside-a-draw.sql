SELECT COUNT(*), SUM(n)
FROM (SELECT RANDOM() AS r, (SELECT COUNT(*) FROM review v WHERE v.product_id = p.product_id) AS n
      FROM product p
      WHERE RANDOM() < 2 AND EXISTS (SELECT 1 FROM supply s WHERE s.product_id = p.product_id)) AS drawn
WHERE r = r AND n IN (SELECT stars FROM review);
