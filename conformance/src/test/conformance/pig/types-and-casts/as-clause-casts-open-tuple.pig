staff = LOAD 'data/staff.tsv' AS (id:int, name:chararray, dept:int, pay:double, age:int, city:chararray);
out = FOREACH staff GENERATE STRSPLIT(name, 'a') AS t:(p:chararray, q:chararray);
DESCRIBE out;
DUMP out;
