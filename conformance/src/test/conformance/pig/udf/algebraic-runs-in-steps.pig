REGISTER udfs.jar;
sales = LOAD 'data/sales.csv' USING PigStorage(',') AS (id:int, shop:chararray, item:chararray, qty:int, price:double);
DEFINE tenfold probe.SumInSteps('10');
g = GROUP sales BY shop;
out = FOREACH g GENERATE group, tenfold(sales.qty), COUNT(sales), tenfold(sales.id) + 1;
DUMP out;
