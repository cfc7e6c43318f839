-- ordered
SET default_parallel 3;
staff = LOAD 'data/staff.tsv' AS (id:int, name:chararray, dept:int, pay:double, age:int, city:chararray);
depts = LOAD 'data/depts.tsv' AS (dept:int, title:chararray);
joined = FOREACH (JOIN staff BY dept FULL, depts BY dept) GENERATE name, title;
STORE joined INTO 'joined';
ages = DISTINCT (FOREACH staff GENERATE age);
STORE ages INTO 'ages';
sorted = ORDER staff BY id DESC;
STORE sorted INTO 'sorted';
total = FOREACH (GROUP staff ALL) GENERATE COUNT(staff);
STORE total INTO 'total';
few = LIMIT sorted 2;
STORE few INTO 'few';
sh ls sorted total few
sh sort joined/part-r-00001 ages/part-r-00002
cat sorted
