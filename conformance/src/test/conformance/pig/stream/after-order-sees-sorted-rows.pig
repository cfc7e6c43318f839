-- ordered
staff = LOAD 'data/staff.tsv' AS (id:int, name:chararray, dept:int, pay:double, age:int, city:chararray);
sorted = ORDER staff BY pay DESC, id;
out = STREAM sorted THROUGH `awk '{ print NR "\\t" $2 }'` AS (n:int, name:chararray);
DUMP out;
