-- An invented farm. pens.csv needs no declaration: its header and its values are enough.
CREATE TABLE pigs (
  id    INTEGER PRIMARY KEY,
  name  VARCHAR(20) NOT NULL,
  breed VARCHAR(20) NOT NULL,
  born  DATE NOT NULL,
  kilos DECIMAL(4, 1),
  pen   INTEGER
);

CREATE TABLE meals (
  pig   INTEGER NOT NULL REFERENCES pigs (id),
  day   DATE NOT NULL,
  food  VARCHAR(20) NOT NULL,
  grams INTEGER NOT NULL
);
