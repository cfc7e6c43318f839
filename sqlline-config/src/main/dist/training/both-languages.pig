-- The launcher runs this once, and archives the classes that it loads.
%default least 0
meals = LOAD 'meals.txt' USING PigStorage('\t') AS (pig:int, food:chararray, kilos:double);
raw = LOAD 'meals.txt';
eaten = FILTER meals BY kilos > $least AND food IS NOT NULL AND food MATCHES '.*';
by_pig = GROUP eaten BY pig;
totals = FOREACH by_pig GENERATE group AS pig, COUNT(eaten) AS n, SUM(eaten.kilos) AS kilos,
    AVG(eaten.kilos) AS mean, MAX(eaten.kilos) AS most;
DESCRIBE totals;
DUMP totals;

words = FOREACH raw GENERATE (int) $0 AS pig, FLATTEN(TOKENIZE((chararray) $1)) AS word;
joined = JOIN words BY pig LEFT OUTER, totals BY pig;
named = FOREACH joined GENERATE UPPER(word) AS word, (kilos > 1 ? kilos * 2 : 0.0) AS kilos;
once = DISTINCT named;
sorted = ORDER once BY kilos DESC, word;
top = LIMIT sorted 2;
STORE top INTO '$out/top';

largest = FOREACH by_pig {
  ordered = ORDER eaten BY kilos DESC;
  first = LIMIT ordered 1;
  foods = DISTINCT eaten.food;
  GENERATE group, FLATTEN(first.food), COUNT(foods);
};
STORE largest INTO '$out/largest';

SELECT label, COUNT(*) AS pigs, SUM(kilos) AS kilos, AVG(area) AS area, MIN(born) AS oldest
FROM pigs JOIN pens ON pigs.pen = pens.pen
WHERE name LIKE '%r%' AND born >= DATE '2024-01-01' AND id IN (1, 2, 3)
GROUP BY label
HAVING COUNT(*) > 0
ORDER BY kilos DESC
LIMIT 10;

SELECT UPPER(name) || '!', CASE WHEN kilos > 100 THEN 'heavy' ELSE 'light' END, ROUND(kilos / 2, 1)
FROM pigs;

pens = LOAD 'pens.csv' USING org.apache.pig.piggybank.storage.CSVExcelStorage() AS (pen:int, label);
DUMP pens;
