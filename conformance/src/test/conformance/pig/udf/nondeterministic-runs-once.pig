REGISTER udfs.jar;
triples = LOAD 'data/triples.tsv' AS (a:int, b:int, c:int);
out = FOREACH triples GENERATE a, FLATTEN(probe.Ticket());
DESCRIBE out;
DUMP out;
