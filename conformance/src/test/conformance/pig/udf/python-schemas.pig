REGISTER 'data/scripts/more.py' USING jython AS py;
triples = LOAD 'data/triples.tsv' AS (a:int, b:int, c:int);
out = FOREACH triples GENERATE py.third(a), py.small(a), py.untyped(a), py.double(b) AS twice, py.double('ab') AS text, py.least(*);
DUMP out;
