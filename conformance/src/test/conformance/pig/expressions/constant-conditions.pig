-- Pig's folding of constants would lose rows here.
SET pig.optimizer.rules.disabled 'FilterConstantCalculator,ForEachConstantCalculator,SplitConstantCalculator';
nested = LOAD 'data/nested.tsv' AS (id:int, t:(x:int, y:int), b:{(s:chararray, n:int)}, m:map[]);
matching = FILTER nested BY 'ab' MATCHES '.*(b)';
SPLIT matching INTO one IF (chararray)id == UPPER('1'), rest OTHERWISE ALL;
out = FOREACH rest {
  kept = FILTER b BY 1 != 2;
  GENERATE id, kept;
};
DUMP out;
