-- Pig's accumulators would add a row of nulls for each group.
SET opt.accumulator false;
a = LOAD 'data/nested.tsv' AS (id:int);
b = LOAD 'data/nested.tsv' AS (id:int);
out = FOREACH (COGROUP a BY id, b BY id) GENERATE SUM(a.id), FLATTEN(TOBAG(1, 2));
DUMP out;
