-- Names without types.
views = LOAD 'page_views.tsv' AS (
    id, ts, user_id, site, action, page, country, ip, seconds, revenue, query);
slim = FOREACH (FILTER views BY seconds > 10 AND action != 'search') GENERATE site, seconds, revenue;
by_site = GROUP slim BY site;
result = FOREACH by_site GENERATE group, COUNT_STAR(slim), SUM(slim.seconds), SUM(slim.revenue);
STORE result INTO '$out/result';
