SELECT name FROM customer c WHERE EXISTS (SELECT 1 FROM "order" o WHERE o.customer_id =
c.customer_id AND NOT EXISTS (SELECT 1 FROM review r JOIN order_item i USING (product_id) WHERE
i.order_id = o.order_id AND r.customer_id = c.customer_id));
