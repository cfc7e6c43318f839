staff = LOAD 'data/staff.tsv' AS (id:int, name:chararray, dept:int, pay:double, age:int, city:chararray);
roots = FOREACH staff GENERATE SQRT(id - 2) AS r;
whole = GROUP roots ALL;
out = FOREACH whole GENERATE MIN(roots.r), MAX(roots.r);
DUMP out;
