SELECT name, (SELECT COUNT(*) FROM review r WHERE r.customer_id = c.customer_id), (SELECT COUNT(*) +
1 FROM customer d WHERE d.referred_by = c.referred_by), (SELECT MAX(d.name) FROM customer d WHERE
d.joined < c.joined) FROM customer c;
