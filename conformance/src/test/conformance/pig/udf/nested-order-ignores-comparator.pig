-- ordered-bags
REGISTER udfs.jar;
sales = LOAD 'data/sales.csv' USING PigStorage(',') AS (id:int, shop:chararray, item:chararray, qty:int, price:double);
g = GROUP sales BY shop;
out = FOREACH g { s = ORDER sales BY id USING probe.Backwards; GENERATE s.id; };
DUMP out;
