triples = LOAD 'data/triples.tsv' AS (a:int, b:int, c:int);
DEFINE cubed CubeDimensions();
DEFINE build BuildBloom('jenkins', '100', '0.01');
g = GROUP triples ALL;
filters = FOREACH g GENERATE build(triples.a) AS bloom;
out = FOREACH triples GENERATE UniqueID(), ARITY(*), cubed(a, b) AS cubes, RollupDimensions(a), DoubleRoundTo(1.256, 2), ToDateISO('2020-01-02'), Bloom(filters.bloom, a), ConstantSize(a), StringConcat('a', 'b');
DUMP out;
