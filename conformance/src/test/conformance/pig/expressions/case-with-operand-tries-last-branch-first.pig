staff = LOAD 'data/staff.tsv' AS (id:int, name:chararray, dept:int, pay:double, age:int, city:chararray);
out = FOREACH staff GENERATE CASE dept WHEN 10 THEN name WHEN 10 THEN city ELSE 'z' END;
DESCRIBE out;
DUMP out;
