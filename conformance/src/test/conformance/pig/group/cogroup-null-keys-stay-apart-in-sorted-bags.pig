-- Pig's secondary sort would bring the two null groups together.
SET pig.exec.nosecondarykey true;
a = LOAD 'data/nested.tsv' AS (id:int, t:(x:int, y:int));
b = LOAD 'data/nested.tsv' AS (id:int, t:(x:int, y:int));
both = COGROUP a BY t.x, b BY t.x;
out = FOREACH both {
  ids = DISTINCT a;
  GENERATE group, COUNT(ids), COUNT(b);
};
DUMP out;
