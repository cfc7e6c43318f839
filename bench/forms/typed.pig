-- The form that the others are held to: PigStorage, with types.
views = LOAD 'page_views.tsv' AS (
    id:long, ts:long, user_id:chararray, site:int, action:chararray, page:chararray,
    country:chararray, ip:chararray, seconds:int, revenue:double, query:chararray);
slim = FOREACH (FILTER views BY seconds > 10 AND action != 'search') GENERATE site, seconds, revenue;
by_site = GROUP slim BY site;
result = FOREACH by_site GENERATE group, COUNT_STAR(slim), SUM(slim.seconds), SUM(slim.revenue);
STORE result INTO '$out/result';
