staff = LOAD 'data/staff.tsv' AS (id:int, name:chararray, dept:int, pay:double, age:int, city:chararray);
one = LOAD 'data/one.txt' AS (k:int);
by_dept = GROUP staff BY dept;
out = FOREACH by_dept {
  l = LIMIT staff one.k;
  GENERATE COUNT(l);
};
DESCRIBE out;
DUMP out;
