SELECT c.name, c.city NOT IN (SELECT s.city FROM supplier s WHERE s.country = c.country) FROM
customer c;
