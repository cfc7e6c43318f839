-- The foods that are served most, and how many of those meals are big.
meals = LOAD 'meals.tsv' AS (pig:int, day:chararray, food:chararray, grams:int);
by_food = GROUP meals BY food;
totals = FOREACH by_food {
  big = FILTER meals BY grams > 2000;
  GENERATE group AS food, COUNT(big) AS big, SUM(meals.grams) / 1000 AS kilos;
};
sorted = ORDER totals BY kilos DESC;
most = LIMIT sorted 2;
DUMP most;
