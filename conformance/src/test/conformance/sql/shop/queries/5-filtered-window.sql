SELECT product_id, COUNT(*) FILTER (WHERE sample) OVER (ORDER BY product_id), SUM(stock) FILTER
(WHERE price > 10) OVER () FROM product;
