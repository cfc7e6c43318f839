SELECT name FROM customer c WHERE EXISTS (SELECT 1 FROM review r WHERE r.customer_id = c.customer_id
AND stars < 3 UNION SELECT 1 FROM supplier s WHERE s.city = c.city) OR vip;
