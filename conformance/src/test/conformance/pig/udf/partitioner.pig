-- ordered
REGISTER udfs.jar;
staff = LOAD 'data/staff.tsv' AS (id:int, name:chararray, dept:int, pay:double, age:int, city:chararray);
by_name = GROUP staff BY name PARTITION BY example.ByNameLength PARALLEL 3;
names = FOREACH by_name GENERATE group, COUNT(staff);
STORE names INTO 'names' USING PigStorage(',');
sh echo first
cat names/part-r-00000
sh echo second
cat names/part-r-00001
sh echo third
cat names/part-r-00002
