raw = LOAD 'data/staff.tsv';
by_dept = GROUP raw BY $2;
out = FOREACH by_dept {
  f = FILTER raw BY $4 > 35;
  x = DISTINCT raw.$5;
  GENERATE group, COUNT(f), COUNT(x), f.$1, SIZE(raw);
};
DESCRIBE out;
DUMP out;
