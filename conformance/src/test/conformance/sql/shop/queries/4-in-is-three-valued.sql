SELECT customer_id, customer_id IN (SELECT referred_by FROM customer), referred_by IN (SELECT
customer_id FROM customer WHERE vip), referred_by NOT IN (SELECT customer_id FROM customer WHERE
customer_id < 0) FROM customer;
