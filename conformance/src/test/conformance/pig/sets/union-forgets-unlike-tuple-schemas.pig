nested = LOAD 'data/nested.tsv' AS (id:int, t:(x:int, y:int), b:{r:(s1:chararray, n:int)}, m:map[]);
one = LOAD 'data/one.txt' AS (k:int);
out = UNION (FOREACH nested GENERATE t), (FOREACH one GENERATE (1L,'x'));
DESCRIBE out;
DUMP out;
