SELECT country, STRING_AGG(name, city ORDER BY joined DESC, name), STRING_AGG(DISTINCT city, '/'),
STRING_AGG(name, ', ' ORDER BY name) FILTER (WHERE vip), COUNT(DISTINCT city) FROM customer GROUP BY
ROLLUP (country);
