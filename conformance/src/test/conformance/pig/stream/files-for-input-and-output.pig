staff = LOAD 'data/staff.tsv' AS (id:int, name:chararray, dept:int, pay:double, age:int, city:chararray);
DEFINE names `cut -f 2 in.txt > out.txt` INPUT('in.txt') OUTPUT('out.txt');
out = STREAM staff THROUGH names AS (name:chararray);
DUMP out;
