-- How many pigs of each breed there are, and the heaviest.
SELECT breed, COUNT(*) AS pigs, MAX(kilos) AS heaviest
FROM pigs
GROUP BY breed
ORDER BY heaviest DESC;
