staff = LOAD 'data/staff.tsv' AS (id:int, name:chararray, dept:int, pay:double, age:int, city:chararray);
depts = LOAD 'data/depts.tsv' AS (dept:int, title:chararray, floor:int);
out = COGROUP staff BY (dept, 1) INNER, depts BY (dept, 1L) INNER;
DESCRIBE out;
DUMP out;
