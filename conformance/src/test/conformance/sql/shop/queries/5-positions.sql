SELECT product_id, NTILE(3) OVER w, NTILE(50) OVER w, LAG(price, 2, 0) OVER w, LEAD(name) OVER w,
NTH_VALUE(name, 2) OVER w, LAST_VALUE(stock) OVER w, PERCENT_RANK() OVER w, CUME_DIST() OVER w,
LAG(stock, 1, -1) OVER w FROM product WINDOW w AS (PARTITION BY sample ORDER BY product_id);
