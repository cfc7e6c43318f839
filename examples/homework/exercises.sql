-- Heavy pigs
-- Give the name and the weight of each pig that weighs 104 kilos or more.
SELECT name, kilos FROM pigs WHERE kilos >= 104;

-- The menu
-- List each food that has been served, once.
SELECT DISTINCT food FROM meals;

-- Breeds
-- For each breed, give its name and how many pigs it has.
SELECT breed, COUNT(*) AS pigs FROM pigs GROUP BY breed;

-- The largest meals
-- Give the pig and the grams of the three largest meals, largest first.
SELECT pig, grams FROM meals ORDER BY grams DESC LIMIT 3;

-- Addresses
-- Give the name of every pig with the label of its pen. A pig with no pen has no label.
SELECT name, label FROM pigs LEFT JOIN pens ON pigs.pen = pens.pen;

-- Big eaters
-- Give the id and the total grams of each pig that has eaten more than 5,000 grams.
SELECT pig, SUM(grams) AS grams FROM meals GROUP BY pig HAVING SUM(grams) > 5000;

-- Empty pens
-- Give the label of each pen that has no pig in it.
SELECT label FROM pens WHERE NOT EXISTS (SELECT * FROM pigs WHERE pigs.pen = pens.pen);

-- Above the average
-- Give the name of each pig that is heavier than the average of its breed.
SELECT name FROM pigs AS p WHERE kilos > (SELECT AVG(kilos) FROM pigs WHERE breed = p.breed);
