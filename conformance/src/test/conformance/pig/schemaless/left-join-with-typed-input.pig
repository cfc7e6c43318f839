depts = LOAD 'data/depts.tsv' AS (dept:int, title:chararray, floor:int);
raw = LOAD 'data/staff.tsv';
out = JOIN raw BY $2 LEFT, depts BY dept;
DESCRIBE out;
DUMP out;
