-- ordered
REGISTER udfs.jar;
sales = LOAD 'data/sales.csv' USING PigStorage(',') AS (id:int, shop:chararray, item:chararray, qty:int, price:double);
out = ORDER sales BY shop, id USING probe.Backwards;
DUMP out;
