nested = LOAD 'data/nested.tsv' AS (id:int, t:(x:int, y:int), b:{r:(s1:chararray, n:int)}, m:map[]);
out = FOREACH nested {
  e = FOREACH b GENERATE FLATTEN(TOBAG(n, n + 1)) AS v, s1;
  f = FILTER e BY v > 2;
  GENERATE id, f, SUM(e.v);
};
DESCRIBE out;
DUMP out;
