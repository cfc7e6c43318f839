SELECT name, (SELECT COUNT(*) FROM supplier s WHERE s.city = c.city OR c.city IS NULL), EXISTS
(SELECT 1 FROM supplier s WHERE s.country IS NOT DISTINCT FROM c.country) FROM customer c;
