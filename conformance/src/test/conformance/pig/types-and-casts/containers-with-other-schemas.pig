out = LOAD 'data/nested.tsv' AS (id:int, t:tuple(x), b:bag{t:(a,b,c)}, m:map[int]);
DESCRIBE out;
DUMP out;
