-- Every pen, empty ones too, with what was eaten in it.
SELECT label, COUNT(DISTINCT pigs.id) AS pigs, SUM(grams) AS grams
FROM pens
LEFT JOIN pigs ON pigs.pen = pens.pen
LEFT JOIN meals ON meals.pig = pigs.id
GROUP BY label
ORDER BY label;
