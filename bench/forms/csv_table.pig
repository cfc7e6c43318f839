-- The same file as a table of SQL's.
views = SELECT column4 AS site, column5 AS action, column9 AS seconds, column10 AS revenue
    FROM 'page_views.csv';
slim = FOREACH (FILTER views BY seconds > 10 AND action != 'search') GENERATE site, seconds, revenue;
by_site = GROUP slim BY site;
result = FOREACH by_site GENERATE group, COUNT_STAR(slim), SUM(slim.seconds), SUM(slim.revenue);
STORE result INTO '$out/result';
