staff = LOAD 'data/staff.tsv' AS (id:int, name:chararray, dept:int, pay:double, age:int, city:chararray);
keyed = FOREACH staff GENERATE (id > 3 ? 1.5BD : 1.50BD) AS k, id;
counted = FOREACH (GROUP keyed BY k) GENERATE COUNT(keyed);
listed = FOREACH (GROUP keyed BY k) GENERATE keyed.id;
DUMP counted;
DUMP listed;
