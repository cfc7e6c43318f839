staff = LOAD 'data/staff.tsv' AS (id:int, name:chararray, dept:int, pay:double, age:int, city:chararray);
t4 = FOREACH staff {
  c = 5;
  e = (long)age;
  GENERATE id, c, e;
};
out = FILTER t4 BY c > 1;
DESCRIBE out;
DUMP out;
