package dev.duroc.sql.function;

import static dev.duroc.help.FunctionDoc.help;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Multimap;
import dev.duroc.help.FunctionCategory;
import dev.duroc.help.FunctionDoc;

/** Help for the Calcite built-in functions that Duroc supports. */
public final class CalciteFunctionDocs {
  private CalciteFunctionDocs() {}

  public static Multimap<FunctionCategory, FunctionDoc> functions() {
    return ImmutableListMultimap.<FunctionCategory, FunctionDoc>builder()
        .putAll(
            FunctionCategory.CONDITIONALS,
            help(
                "CAST(value AS type)",
                "The value as another type, also written `value::type`.",
                "CAST('12' AS INTEGER)",
                "12"),
            help(
                "TRY_CAST(value AS type)",
                "The value as another type, or NULL where CAST would fail.",
                "TRY_CAST('twelve' AS INTEGER)",
                "NULL"))
        .putAll(
            FunctionCategory.ANGLES,
            help("SEC(radians)", "The secant.", "SEC(0)", "1"),
            help("CSC(radians)", "The cosecant.", "CSC(PI() / 2)", "1"),
            help("COTH(number)", "The hyperbolic cotangent.", "ROUND(COTH(1), 3)", "1.313"),
            help("SECH(number)", "The hyperbolic secant.", "SECH(0)", "1"),
            help("CSCH(number)", "The hyperbolic cosecant.", "ROUND(CSCH(1), 3)", "0.851"))
        .putAll(
            FunctionCategory.TEXT,
            help(
                "POSITION(part IN text)",
                "The position of the first occurrence of part, from 1, or 0.",
                "POSITION('let' IN 'piglet')",
                "4"),
            help(
                "TRIM([[side] characters FROM] text)",
                "The text without spaces, or those characters, at its ends.",
                "TRIM(LEADING '0' FROM '007')",
                "7"))
        .putAll(
            FunctionCategory.ENCODINGS,
            help(
                "SOUNDEX(text)",
                "A code for how an English name sounds.",
                "SOUNDEX('Bramble')",
                "B651"),
            help(
                "DIFFERENCE(text, text)",
                "How alike two names sound, from 0 to 4.",
                "DIFFERENCE('Ann', 'Anne')",
                "4"),
            help("TO_BASE64(text)", "The text in Base64.", "TO_BASE64('pig')", "cGln")
                .withSynonyms("BASE64"))
        .putAll(
            FunctionCategory.ARRAYS,
            help("UNNEST(array)", "A row for each element.", "* FROM UNNEST(ARRAY[4, 6])", "4, 6"))
        .putAll(
            FunctionCategory.DOCUMENTS,
            help(
                "JSON_VALUE(json, path)",
                "The scalar value that the path selects.",
                "JSON_VALUE('{\"pen\": 3}', '$.pen')",
                "3"),
            help(
                "JSON_QUERY(json, path)",
                "The object or array that the path selects.",
                "JSON_QUERY('{\"pens\": [1, 2]}', '$.pens')",
                "[1,2]"),
            help(
                "JSON_EXISTS(json, path)",
                "Whether the path selects anything.",
                "JSON_EXISTS('{\"pen\": 3}', '$.pen')",
                "true"),
            help("JSON_TYPE(json)", "The type of the JSON value.", "JSON_TYPE('[1, 2]')", "ARRAY"),
            help("JSON_DEPTH(json)", "The maximum nesting depth.", "JSON_DEPTH('[1, [2]]')", "3"),
            help(
                "JSON_LENGTH(json [, path])",
                "The number of elements or keys.",
                "JSON_LENGTH('[1, 2]')",
                "2"),
            help(
                "JSON_KEYS(json [, path])",
                "The keys of an object, as JSON.",
                "JSON_KEYS('{\"pen\": 3}')",
                "[\"pen\"]"),
            help(
                "JSON_PRETTY(json)",
                "The JSON, pretty-printed.",
                "JSON_PRETTY('[1,2]')",
                "[ 1, 2 ]"),
            help(
                "JSON_REMOVE(json, path, ...)",
                "The JSON without the values at those paths.",
                "JSON_REMOVE('{\"a\": 1, \"b\": 2}', '$.a')",
                "{\"b\":2}"),
            help(
                "JSON_REPLACE(json, path, value, ...)",
                "The JSON with existing values replaced.",
                "JSON_REPLACE('{\"a\": 1}', '$.a', 2)",
                "{\"a\":2}"),
            help(
                "JSON_SET(json, path, value, ...)",
                "The JSON with values added or changed.",
                "JSON_SET('{\"a\": 1}', '$.a', 2)",
                "{\"a\":2}"))
        .putAll(
            FunctionCategory.AGGREGATES,
            help(
                "COUNT(value)",
                "How many values are not NULL. COUNT(*) counts rows.",
                "COUNT(DISTINCT n)",
                "2"),
            help("SUM(number)", "The sum, or NULL for no rows.", "SUM(n)", "7"),
            help("AVG(number)", "The mean.", "ROUND(AVG(n), 2)", "2.33"),
            help("MIN(value)", "The least value.", "MIN(n)", "1"),
            help("MAX(value)", "The greatest value.", "MAX(n)", "3"),
            help("ANY_VALUE(value)", "One of the values.", "ANY_VALUE(s)", FunctionDoc.VARIES),
            help(
                    "BOOL_AND(condition)",
                    "Whether all rows meet the condition.",
                    "BOOL_AND(n > 1)",
                    "false")
                .withSynonyms("EVERY"),
            help(
                "BOOL_OR(condition)",
                "Whether any row meets the condition.",
                "BOOL_OR(n > 1)",
                "true"),
            help(
                    "STDDEV(number)",
                    "The standard deviation of a sample.",
                    "ROUND(STDDEV(n), 2)",
                    "1.15")
                .withSynonyms("STDDEV_SAMP"),
            help(
                "STDDEV_POP(number)",
                "The standard deviation of a population.",
                "ROUND(STDDEV_POP(n), 2)",
                "0.94"),
            help("VARIANCE(number)", "The variance of a sample.", "ROUND(VARIANCE(n), 2)", "1.33")
                .withSynonyms("VAR_SAMP"),
            help(
                "VAR_POP(number)", "The variance of a population.", "ROUND(VAR_POP(n), 2)", "0.89"))
        .putAll(
            FunctionCategory.WINDOWS,
            help(
                "ROW_NUMBER() OVER (window)",
                "The row's number, counted from 1.",
                "ROW_NUMBER() OVER (ORDER BY n)",
                "1, 2, 3"),
            help(
                "RANK() OVER (window)",
                "The row's rank. Ties share a rank, and leave a gap.",
                "RANK() OVER (ORDER BY n)",
                "1, 1, 3"),
            help(
                "DENSE_RANK() OVER (window)",
                "The row's rank. Ties share a rank, and leave no gap.",
                "DENSE_RANK() OVER (ORDER BY n)",
                "1, 1, 2"),
            help(
                "PERCENT_RANK() OVER (window)",
                "The row's rank on a scale from 0 to 1.",
                "PERCENT_RANK() OVER (ORDER BY n)",
                "0, 0, 1"),
            help(
                "CUME_DIST() OVER (window)",
                "The fraction of rows up to and including this row and its ties.",
                "ROUND(CUME_DIST() OVER (ORDER BY n), 2)",
                "0.67, 0.67, 1"),
            help(
                "NTILE(count) OVER (window)",
                "Which of count equal groups the row is in.",
                "NTILE(2) OVER (ORDER BY n)",
                "1, 1, 2"),
            help(
                "LAG(value [, rows [, default]]) OVER (window)",
                "The value in an earlier row.",
                "LAG(n) OVER (ORDER BY n)",
                "NULL, 10, 10"),
            help(
                "LEAD(value [, rows [, default]]) OVER (window)",
                "The value in a later row.",
                "LEAD(n) OVER (ORDER BY n)",
                "10, 30, NULL"),
            help(
                "FIRST_VALUE(value) OVER (window)",
                "The value in the first row of the frame.",
                "FIRST_VALUE(n) OVER (ORDER BY n)",
                "10, 10, 10"),
            help(
                "LAST_VALUE(value) OVER (window)",
                "The value in the frame's last row, by default this row's last tie.",
                "LAST_VALUE(n) OVER (ORDER BY n)",
                "10, 10, 30"),
            help(
                "NTH_VALUE(value, position) OVER (window)",
                "The value in that row of the frame.",
                "NTH_VALUE(n, 3) OVER (ORDER BY n)",
                "NULL, NULL, 30"))
        .build();
  }
}
