SELECT SUM(100 / stock) FILTER (WHERE stock <> 0), COUNT(DISTINCT stock) FILTER (WHERE sample),
COUNT(DISTINCT price), MIN(name) FROM product;
