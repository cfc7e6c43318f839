staff = LOAD 'data/staff.tsv' AS (id:int, name:chararray, dept:int, pay:double, age:int, city:chararray);
by_dept = GROUP staff BY dept;
out = FOREACH by_dept {
  c = DISTINCT staff.city;
  x = staff.(city, dept);
  y = DISTINCT x;
  GENERATE group, COUNT(c), COUNT_STAR(c), COUNT(y), SIZE(y), MIN(c), MAX(c.city);
};
DESCRIBE out;
DUMP out;
