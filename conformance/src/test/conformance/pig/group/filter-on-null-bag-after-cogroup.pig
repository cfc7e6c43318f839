-- Pig would move this test before the COGROUP, and lose the null groups.
SET pig.optimizer.rules.disabled 'PushUpFilter';
a = LOAD 'data/nested.tsv' AS (id:int, t:(x:int, y:int));
b = LOAD 'data/nested.tsv' AS (id:int, t:(x:int, y:int));
both = COGROUP a BY t.x, b BY t.x;
out = FILTER both BY a IS NOT NULL;
DUMP out;
