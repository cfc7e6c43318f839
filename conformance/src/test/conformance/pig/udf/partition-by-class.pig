REGISTER udfs.jar;
sales = LOAD 'data/sales.csv' USING PigStorage(',') AS (id:int, shop:chararray, item:chararray, qty:int, price:double);
g = GROUP sales BY item PARTITION BY probe.ByLength PARALLEL 2;
counts = FOREACH g GENERATE group, COUNT(sales);
STORE counts INTO 'saved' USING org.apache.pig.piggybank.storage.CSVExcelStorage();
cat saved/part-r-00001
