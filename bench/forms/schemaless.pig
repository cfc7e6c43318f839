-- Positions alone.
views = LOAD 'page_views.tsv';
slim = FOREACH (FILTER views BY $8 > 10 AND $4 != 'search') GENERATE $3, $8, $9;
by_site = GROUP slim BY $0;
result = FOREACH by_site GENERATE group, COUNT_STAR(slim), SUM(slim.$1), SUM(slim.$2);
STORE result INTO '$out/result';
