-- The foods that the pigs eat most of.
--   bin/duroc --data examples/farm examples/favourite-foods.pig
%default top 3

meals   = LOAD 'meals.tsv' AS (pig:int, day:chararray, food:chararray, grams:int);
by_food = GROUP meals BY food;
totals  = FOREACH by_food {
            eaters = DISTINCT meals.pig;
            GENERATE group AS food, SUM(meals.grams) AS grams, COUNT(eaters) AS pigs;
          };
ranked  = ORDER totals BY grams DESC;
best    = LIMIT ranked $top;
DUMP best;
