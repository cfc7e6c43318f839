staff = LOAD 'data/staff.tsv' AS (id:int, name:chararray, dept:int, pay:double, age:int, city:chararray);
by_dept = GROUP staff BY dept;
out = FOREACH by_dept {
  f = FILTER staff BY age > 30;
  f2 = FILTER f BY pay > 3000;
  a = DISTINCT f2.dept;
  GENERATE group, COUNT(f), AVG(f2.pay), SUM(a), AVG(a), IsEmpty(f2), MAX(f.name);
};
DESCRIBE out;
DUMP out;
