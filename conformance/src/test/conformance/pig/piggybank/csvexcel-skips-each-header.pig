rows = LOAD 'data/headed' USING org.apache.pig.piggybank.storage.CSVExcelStorage(',', 'NO_MULTILINE', 'UNIX', 'SKIP_INPUT_HEADER') AS (id:int, name:chararray);
DUMP rows;
