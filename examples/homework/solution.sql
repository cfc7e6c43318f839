-- For each pen that has pigs, how many are there?
SELECT pen, COUNT(*) AS pigs FROM pigs WHERE pen IS NOT NULL GROUP BY pen;
