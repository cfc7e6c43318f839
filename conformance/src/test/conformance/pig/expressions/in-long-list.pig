staff = LOAD 'data/staff.tsv' AS (id:int, name:chararray, dept:int, pay:double, age:int, city:chararray);
found = FILTER staff BY age IN (20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 41L, id + 39);
rest = FILTER staff BY NOT age IN (20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36);
out1 = FOREACH found GENERATE 'in', id;
out2 = FOREACH rest GENERATE 'not in', id;
DUMP out1;
DUMP out2;
