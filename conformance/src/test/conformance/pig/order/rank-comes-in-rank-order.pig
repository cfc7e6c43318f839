-- ordered
staff = LOAD 'data/staff.tsv' AS (id:int, name:chararray, dept:int, pay:double, age:int, city:chararray);
ranked = RANK staff BY city DESC, id;
twice = RANK ranked;
out = FOREACH twice GENERATE rank_ranked, rank_staff, name;
DUMP out;
