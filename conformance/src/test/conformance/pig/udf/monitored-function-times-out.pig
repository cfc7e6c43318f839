REGISTER udfs.jar;
one = LOAD 'data/one.txt' AS (n:int);
out = FOREACH one GENERATE probe.Dawdle(1), probe.Dawdle(60000);
DUMP out;
