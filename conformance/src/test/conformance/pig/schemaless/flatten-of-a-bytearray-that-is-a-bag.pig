raw = LOAD 'data/staff.tsv';
by_dept = GROUP raw BY $2;
out = FOREACH (FOREACH by_dept GENERATE raw.$1, FLATTEN(raw)) GENERATE FLATTEN($0), $1;
DESCRIBE out;
DUMP out;
