pigs = LOAD 'pigs' USING HCatLoader();
housed = FILTER pigs BY pen IS NOT NULL;
by_pen = GROUP housed BY pen;
counts = FOREACH by_pen GENERATE group, COUNT(housed.kilos);
DUMP counts;
