REGISTER udfs.jar;
hex = LOAD 'data/triples.tsv' USING probe.HexLoader() AS (a, b:int, c);
plain = LOAD 'data/triples.tsv' AS (a, b, c);
both = JOIN hex BY a, plain BY a;
cast = FOREACH both GENERATE hex::b, (int)hex::c, hex::c + 0, (int)plain::c;
g = GROUP hex ALL;
large = FOREACH g {
  kept = FILTER hex BY c > 15;
  GENERATE COUNT(kept);
};
DUMP cast;
DUMP large;
