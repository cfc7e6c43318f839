SELECT n, (SELECT COUNT(*) FROM product p WHERE p.stock > t.n) FROM (SELECT stock * 2 AS n, name
FROM product WHERE stock > 5) t WHERE EXISTS (SELECT 1 FROM supply s WHERE s.lead_days * 10 < t.n);
