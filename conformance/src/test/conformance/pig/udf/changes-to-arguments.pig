REGISTER udfs.jar;
sales = LOAD 'data/sales.csv' USING PigStorage(',') AS (id:int, shop:chararray, item:chararray, qty:int, price:double);
g = GROUP sales BY shop;
out = FOREACH g {
  sorted = ORDER sales BY id;
  GENERATE FLATTEN(probe.Enumerate(sorted.item));
};
DUMP out;
