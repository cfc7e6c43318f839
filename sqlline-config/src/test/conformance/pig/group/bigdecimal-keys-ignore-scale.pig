staff = LOAD 'data/staff.tsv' AS (id:int, name:chararray, dept:int, pay:double, age:int, city:chararray);
out = FOREACH (GROUP (FOREACH staff GENERATE (id > 3 ? 1.5BD : 1.50BD) AS k) BY k) GENERATE COUNT($1);
DUMP out;
