staff = LOAD 'data/staff.tsv' AS (id:int, name:chararray, dept:int, pay:double, age:int, city:chararray);
by_dept = GROUP staff BY dept;
out = FOREACH by_dept {
  e = FOREACH staff GENERATE 1 AS one, 2.5 AS h, 'é' AS c, age * 2 AS a;
  GENERATE SUM(e.one), SUM(e.h), MIN(e.c), MAX(e.one), AVG(e.a) AS z;
};
DESCRIBE out;
DUMP out;
