SELECT product_id, AVG(stock) OVER (), STDDEV_SAMP(weight) OVER (PARTITION BY category_id),
VAR_POP(stock) OVER (ORDER BY product_id), SUM(weight) OVER (PARTITION BY price), BOOL_OR(sample)
OVER (ORDER BY product_id) FROM product;
