-- One query on each line. Brackets tell '' from NULL, and a number's text from its value.
SELECT id, '[' || INITCAP(s) || ']', TRANSLATE(s, 'aeiou', '**'), TRANSLATE(s, 'abc.-', 'bca-.'), ASCII(s), CHR(id + 64), OCTET_LENGTH(s), BIT_LENGTH(s), STRCMP(s, 'x') FROM t
SELECT id, MD5(s), SHA1(s), SHA2(s, 256), 'x' || TO_HEX(n), 'x' || HEX(n), LEVENSHTEIN('pig', 'pen'), FORMAT('%s: %5s|%-4s|%%', id, p, n) FROM t
SELECT id, '[' || LPAD(s, 8) || ']', '[' || RPAD(s, 8) || ']', LPAD(s, 12, 'xy'), '[' || LPAD(s, n, '*') || ']', '[' || RPAD(s, n + 5, p) || ']', '[' || LPAD(p, 6, s) || ']' FROM t
SELECT id, '[' || REPEAT(p, n) || ']', REPEAT(p, 2), REPEAT(p, 5), '[' || SPACE(n) || ']', '[' || REPEAT('$1', n) || ']', OVERLAY(s PLACING 'XX' FROM 2 FOR 3), OVERLAY(s PLACING p FROM 3) FROM t
SELECT id, LOCATE('i', s, 3), LOCATE(p, s, n), FIND_IN_SET('c', s), FIND_IN_SET(p, s), '[' || SPLIT_PART(s, ',', -1) || ']', '[' || SPLIT_PART(s, ' ', -2) || ']', '[' || SPLIT_PART(s, ' ', id) || ']' FROM t
SELECT id, SUBSTRING_INDEX(s, ' ', 1), LENGTH(SUBSTRING_INDEX(s, ' ', 1)), SUBSTRING_INDEX(s, ',', 3), LENGTH(SUBSTRING_INDEX(s, ',', 3)), SUBSTRING_INDEX(s, ' ', -1), LENGTH(SUBSTRING_INDEX(s, ' ', -1)), SUBSTRING_INDEX(s, ' ', -3), LENGTH(SUBSTRING_INDEX(s, ' ', -3)), SUBSTRING_INDEX(s, ' ', 0), LENGTH(SUBSTRING_INDEX(s, ' ', 0)) FROM t
SELECT id, s LIKE p, s ILIKE '%' || p, s LIKE CONCAT('%', n, '%'), s LIKE p ESCAPE '', s NOT LIKE p ESCAPE '_', s LIKE '%' || 'pa' || '%', s SIMILAR TO '%(PIG|[0-9]{3})%', s NOT SIMILAR TO '_' FROM t
SELECT id, REPLACE(s, p, '$'), REPLACE(s, 'a', p), REPLACE(s, '', 'x'), REGEXP_REPLACE(s, '[aeiou]', '#'), REGEXP_REPLACE(s, '([a-z])([a-z])', '\2\1$\&0', 'g'), REGEXP_REPLACE(s, '[a-z]+', '1<\&>', 2, 2) FROM t
SELECT id, REGEXP_SUBSTR(s, '[0-9]+'), REGEXP_SUBSTR(s, '[^ ,]+', 1, 3), REGEXP_SUBSTR(s, 'p(.)', 2, 1, 'i', 1), SUBSTRING(s FROM ' (.)'), '[' || REGEXP_EXTRACT(s, '(\d+) (.)', 2) || ']', REGEXP_COUNT(s, '[a-e]'), REGEXP_INSTR(s, '[0-9]'), REGEXP_INSTR(s, ' ', 1, 2) FROM t
SELECT id, '[' || TO_CHAR(d, '99,999.99') || ']', '[' || TO_CHAR(d, 'FM99,990.00') || ']', '[' || TO_CHAR(d, '$999') || ']', '[' || TO_CHAR(d, 'FM999999.999') || ']', '[' || TO_CHAR(d, 'S000,000.0') || ']' FROM t
SELECT id, '[' || TO_CHAR(n, '000') || ']', '[' || TO_CHAR(n, 'FM009') || ']', '[' || TO_CHAR(u, '99,99,999.9" kg"') || ']', '[' || TO_CHAR(d, '.99') || ']', '[' || TO_CHAR(u, 'L9G999D09') || ']', '[' || TO_CHAR(d, 'FM99999.00') || ']', '[' || TO_CHAR(d, '99099.9') || ']' FROM t
SELECT id, '[' || FORMAT_NUMBER(d, 2) || ']', '[' || FORMAT_NUMBER(n, 1) || ']', '[' || FORMAT_NUMBER(f, 0) || ']', '[' || u || ']', '[' || f || ']', '[' || TRIM_SCALE(d) || ']', TO_NUMBER(TO_CHAR(d, '99,999.999'), '99,999.99') FROM t
SELECT id, MOD(d, 2), MOD(u, 0.3), DIV(d, 7), PMOD(n, 5), n & 1, n & 7, BROUND(u, 0), ATAN2(n, 2), COT(id), TRY_CAST(p AS INTEGER), TRY_CAST(' ' || n AS INTEGER), TRY_CAST('' || d AS DECIMAL(5, 1)), TRY_CAST(s AS DOUBLE PRECISION) FROM t
SELECT id, TO_CHAR(day, 'DD-MON-YY'), TO_CHAR(day, 'Day, FMDDth "of" Month YYYY'), TO_CHAR(at, 'dy mon HH12:MI:SS.MS am A.M.'), TO_CHAR(day, 'Q/W/WW/D/IW/DDD/Y/RM AD'), TO_CHAR(day, 'FMMonth YYYYMMDD') FROM t
SELECT id, DATE_FORMAT(at, '%W %D %M %Y %r'), DATE_FORMAT(day, '%U-%u-%w-%v-%x %j%%'), DATE_FORMAT(at, '%Y-%m-%dT%l%p %f'), DATE_FORMAT(at, 'yyyy-MM-dd''T''HH:mm:ss.SSS EEE'), WEEK(day), FROM_UNIXTIME(n * 86400 + 5), FROM_UNIXTIME(id * 9999999, '%Y %b'), UNIX_TIMESTAMP(at) FROM t
SELECT id, TO_DATE(typed, 'DD/MM/YY'), STR_TO_DATE(TO_CHAR(day, 'Mon DD, YYYY'), '%b %d, %Y'), TO_DATE('17-DEC-80', 'DD-MON-YY'), MAKE_DATE(2020, id, 9), MAKE_TIMESTAMP(2020, 1, id, 3, 4, 5), TO_TIMESTAMP(id * 1000)::timestamp, UNIX_TIMESTAMP(TRIM(typed), 'dd/MM/yy') IS NULL FROM t
SELECT id, ADD_MONTHS(day, 1), ADD_MONTHS(at, n), MONTHS_BETWEEN(at, day), MONTHS_BETWEEN(day, DATE '2020-04-30'), LAST_DAY(at), NEXT_DAY(day, 'Sunday'), TRUNC(at, 'MM'), TIMESTAMPADD(MONTH, n, at) + INTERVAL '7 seconds', TIMESTAMPADD(HOUR, -5, at) FROM t
SELECT id, TIMESTAMPDIFF(MONTH, day, at), TIMESTAMPDIFF(QUARTER, at, day), TIMESTAMPDIFF(YEAR, day, at), TIMESTAMPDIFF(HOUR, day, at), (day + n * INTERVAL '1 month')::date, at - (n + 1) * INTERVAL '90 minutes', at + u * INTERVAL '1 hour', day + (at - day) = at, EXTRACT(CENTURY FROM day) FROM t
SELECT id, at - day, AGE(at, day), AGE(day, DATE '2021-03-30'), EXTRACT(MONTH FROM AGE(at, day)), EXTRACT(DAY FROM AGE(at, day)), AGE(at, day) > INTERVAL '1 month 4 days', 'took ' || (at - day), INTERVAL '1 day' * id, EXTRACT(SECOND FROM at - day) FROM t
SELECT pen, MAX(at - day), MIN(at - day) FROM t GROUP BY pen
SELECT id, clock, clock > '12:00', EXTRACT(HOUR FROM clock), clock - TIME '01:30', clock + INTERVAL '2 hours', at::time FROM t WHERE clock <> '00:00:01'
SELECT word, COUNT(*) FROM t, UNNEST(SPLIT(s, ' ')) AS w(word) GROUP BY word
SELECT id, '[' || word || ']' FROM t CROSS JOIN LATERAL UNNEST(STRING_TO_ARRAY(TRIM(BOTH 'x' FROM s), ',')) AS word
SELECT id, '[' || UNNEST(REGEXP_SPLIT_TO_ARRAY(LOWER(s), '\s+')) || ']' FROM t
SELECT id, '[' || letter || ']' FROM t, REGEXP_SPLIT_TO_TABLE(s, ' *') AS letter WHERE id > 4
SELECT id, word FROM t LEFT JOIN LATERAL UNNEST(STRING_TO_ARRAY(s, ' ')) AS word ON LENGTH(word) > 3
SELECT id, word, parts[2], CARDINALITY(parts) FROM (SELECT id, SPLIT(s, ' ') AS parts FROM t) AS x, UNNEST(parts) AS word
SELECT id, '[' || (SPLIT(s, ' '))[1] || ']', '[' || (STRING_TO_ARRAY(s, ','))[3] || ']', '[' || (SPLIT(s, ' +'))[n] || ']', CARDINALITY(STRING_TO_ARRAY(REPLACE(s, 'x', ''), ',')), ARRAY_LENGTH(SPLIT(s, ' '), 1), (ARRAY['a', p])[id] FROM t
SELECT id, ARRAY_CONTAINS(SPLIT(s, ' '), 'PIG'), p = ANY (STRING_TO_ARRAY(s, ',')), n > ALL (ARRAY[0, pen]), ARRAY_TO_STRING(SPLIT(s, ' '), '+'), '[' || ARRAY_TO_STRING(STRING_TO_ARRAY(REPLACE(s, 'x', ''), ','), '+') || ']' FROM t
SELECT pen, SIZE(COLLECT_SET(SIGN(n))), SIZE(COLLECT_LIST(s)), CARDINALITY(ARRAY_AGG(s)), CONCAT_WS('|', SORT_ARRAY(COLLECT_SET(p))), ARRAY_TO_STRING(ARRAY_AGG(id ORDER BY id DESC), ','), ARRAY_CONTAINS(COLLECT_SET(n), 3) FROM t GROUP BY pen
SELECT pen, UNNEST(COLLECT_SET(p)) FROM t GROUP BY pen
SELECT id, x FROM t, UNNEST(ARRAY[n, pen, 7]) AS x
SELECT k, COUNT(id) FROM GENERATE_SERIES(0, 4) AS k LEFT JOIN t ON pen = k GROUP BY k
SELECT GENERATE_SERIES(10, 1, -4)
SELECT m::date FROM GENERATE_SERIES(DATE '2024-01-31', '2024-04-30', INTERVAL '1 month') AS m
SELECT id, (SELECT s FROM t AS o WHERE o.n = t.id), (SELECT s FROM t AS o WHERE o.id = t.pen) FROM t
SELECT id, CASE WHEN pen = 3 THEN (SELECT o.id FROM t AS o WHERE o.pen = t.pen) END FROM t
SELECT id FROM t WHERE pen < 3 OR id = (SELECT o.id FROM t AS o WHERE o.pen = t.pen)
SELECT pen, MIN_BY(s, n), MAX_BY(s, day), STRING_AGG(DISTINCT p, '-' ORDER BY p DESC), BOOL_AND(n > 0), COUNT_IF(n > 0), MEDIAN(n) FROM t GROUP BY pen
SELECT id, SUBSTRING(s, LENGTH(s) - 3), SUBSTRING(s, LENGTH(s) - pen + 1, pen), LEFT(s, LENGTH(s) / 2), LPAD(p, LENGTH(s) - 1, '.') FROM t WHERE LENGTH(s) > 0
SELECT id, TRY_CAST(d AS DECIMAL(3, 1)), TRY_CAST(TO_CHAR(day, 'YYYY') || '-02-29' AS DATE), TRY_CAST(TO_CHAR(day, 'YYYY-MM') || '-31' AS DATE) FROM t
SELECT pen, (ARRAY_AGG(s ORDER BY n DESC))[1] FROM t GROUP BY pen
SELECT TRY_CAST('2021-' || id || '-1' AS DATE), TRY_CAST('2023-2-' || (id + 26) AS DATE) FROM t
