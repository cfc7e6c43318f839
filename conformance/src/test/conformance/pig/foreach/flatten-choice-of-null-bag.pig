staff = LOAD 'data/staff.tsv' AS (id:int, name:chararray, dept:int, pay:double, age:int, city:chararray);
depts = LOAD 'data/depts.tsv' AS (dept:int, title:chararray, floor:int);
out = FOREACH (COGROUP staff BY dept, depts BY dept) GENERATE group, COUNT(staff), FLATTEN((IsEmpty(depts) ? null : depts.title));
DUMP out;
