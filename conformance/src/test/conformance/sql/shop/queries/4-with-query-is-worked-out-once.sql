WITH drawn AS (SELECT RANDOM() AS r FROM product)
SELECT COUNT(*) FROM drawn a JOIN drawn b ON a.r = b.r WHERE a.r IN (SELECT r FROM drawn);
