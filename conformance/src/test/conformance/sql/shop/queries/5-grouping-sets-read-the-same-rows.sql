SELECT SUM(CASE WHEN is_total = 1 THEN drawn ELSE -drawn END)
FROM (SELECT GROUPING(sample) AS is_total, SUM(r) AS drawn
      FROM (SELECT sample, CAST(RANDOM() * 1000000 AS INTEGER) AS r FROM product) AS draws
      GROUP BY ROLLUP (sample)) AS totals;
