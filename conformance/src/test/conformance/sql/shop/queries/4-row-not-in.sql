SELECT name FROM customer WHERE (city, country) NOT IN (SELECT city, country FROM supplier);
