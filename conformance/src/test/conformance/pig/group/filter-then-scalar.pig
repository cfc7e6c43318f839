staff = LOAD 'data/staff.tsv' AS (id:int, name:chararray, dept:int, pay:double, age:int, city:chararray);
one = LOAD 'data/one.txt' AS (k:int);
by_dept = GROUP staff BY dept;
out = FOREACH (FILTER by_dept BY COUNT(staff) > 1 AND group IS NOT NULL) GENERATE group, SUM(staff.age) / COUNT(staff), (double)SUM(staff.age) / one.k;
DESCRIBE out;
DUMP out;
