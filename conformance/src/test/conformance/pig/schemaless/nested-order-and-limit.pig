raw = LOAD 'data/staff.tsv';
by_dept = GROUP raw BY $2;
out = FOREACH by_dept {
  o = ORDER raw BY $4 DESC, $0;
  l = LIMIT o 1;
  GENERATE group, FLATTEN(l);
};
DESCRIBE out;
DUMP out;
