SELECT product_id, SUM(stock) OVER w, COUNT(*) OVER w, MAX(product_id) OVER w, FIRST_VALUE(name)
OVER w, AVG(product_id) OVER w, SUM(product_id) OVER w FROM product WINDOW w AS (ORDER BY product_id
ROWS BETWEEN 3 PRECEDING AND 2 PRECEDING);
