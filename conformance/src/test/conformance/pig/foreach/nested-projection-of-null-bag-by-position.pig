nested = LOAD 'data/nested.tsv' AS (id:int, t:(x:int, y:int), b:{(s:chararray, n:int)}, m:map[]);
out = FOREACH nested {
  one = $2.$0;
  both = $2.(n, s);
  GENERATE id, one, COUNT(one), both;
};
DESCRIBE out;
DUMP out;
