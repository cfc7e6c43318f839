-- ordered
staff = LOAD 'data/staff.tsv' AS (id:int, name:chararray, dept:int, pay:double, age:int, city:chararray);
by_city = FOREACH (GROUP staff BY city PARALLEL 3) GENERATE group, COUNT(staff);
STORE by_city INTO 'cities';
by_two = FOREACH (GROUP staff BY (id, name) PARALLEL 2) GENERATE FLATTEN(staff.id);
STORE by_two INTO 'two';
sh wc -l cities/part-r-00000 cities/part-r-00001 cities/part-r-00002
sh sort two/part-r-00000
