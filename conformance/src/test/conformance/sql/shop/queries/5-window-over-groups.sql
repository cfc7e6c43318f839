SELECT category_id, SUM(stock), RANK() OVER (ORDER BY SUM(stock) DESC), SUM(SUM(stock)) OVER (ORDER
BY category_id), ROW_NUMBER() OVER (ORDER BY category_id DESC) FROM product GROUP BY category_id;
