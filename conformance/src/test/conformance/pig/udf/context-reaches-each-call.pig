REGISTER udfs.jar;
SET probe.colour 'pink';
sales = LOAD 'data/sales.csv' USING PigStorage(',') AS (id:int, shop:chararray, item:chararray, qty:int, price:double);
out = FOREACH sales GENERATE probe.Context(qty, shop), probe.Context(item) AS other;
DUMP out;
