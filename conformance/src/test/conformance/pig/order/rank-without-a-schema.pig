raw = LOAD 'data/ragged.tsv';
numbered = RANK raw;
DESCRIBE numbered;
DUMP numbered;
digits = LOAD 'data/digits.tsv';
ranked = RANK digits BY $0 DESC;
DUMP ranked;
