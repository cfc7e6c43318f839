package dev.duroc.translate.sql.query;

import com.google.common.collect.ImmutableMap;
import java.util.Optional;

/**
 * Helper functions that a translated script defines, where a dialect would otherwise need a long
 * expression.
 */
final class HelperFunctions {
  private static final String NUMBER =
      "'^\\s*[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,2})?\\s*$'";

  private static final ImmutableMap<String, String> DEFINITIONS =
      ImmutableMap.of(
          "pg_temp.to_double",
          forPostgresql(
              "to_double(t TEXT) RETURNS DOUBLE PRECISION",
              "CASE WHEN t ~ "
                  + NUMBER
                  + " OR t ~ '^(NaN|-?Infinity)$'\n    THEN CAST(t AS DOUBLE PRECISION) END"),
          "pg_temp.to_decimal",
          forPostgresql(
              "to_decimal(t TEXT) RETURNS NUMERIC",
              "CASE WHEN t ~ " + NUMBER + " THEN CAST(t AS NUMERIC) END"),
          "pg_temp.to_int",
          integerParser("to_int", "INTEGER", Integer.MIN_VALUE, Integer.MAX_VALUE),
          "pg_temp.to_long",
          integerParser("to_long", "BIGINT", Long.MIN_VALUE, Long.MAX_VALUE),
          "pg_temp.to_datetime",
          """
          CREATE OR REPLACE FUNCTION pg_temp.to_datetime(t TEXT) RETURNS TIMESTAMP
          LANGUAGE plpgsql SET timezone = 'UTC' AS $$
          BEGIN
            RETURN CASE WHEN t ~ '^\\d{4}-' THEN CAST(t AS TIMESTAMPTZ) END;
          EXCEPTION WHEN data_exception THEN RETURN NULL;
          END $$;""",
          "pg_temp.round_even",
          forPostgresql(
              "round_even(x DOUBLE PRECISION, places INTEGER) RETURNS DOUBLE PRECISION",
              "CASE WHEN MOD(ABS(n) * 10.0 ^ places, 2) = 0.5\n    THEN TRUNC(n, places) ELSE ROUND(n, places) END\n  FROM CAST(CAST(x AS TEXT) AS NUMERIC) AS n"),
          "round_half_even",
          """
          CREATE OR REPLACE TEMPORARY MACRO round_half_even(x, places) AS CAST(CAST(
            CASE WHEN ABS(CAST(CAST(x AS VARCHAR) AS DECIMAL(38, 18)))
                % CAST(2 * 10 ^ -places AS DECIMAL(38, 18)) = CAST(0.5 * 10 ^ -places AS DECIMAL(38, 18))
              THEN TRUNC(CAST(CAST(x AS VARCHAR) AS DECIMAL(38, 18)), places)
              ELSE ROUND(CAST(CAST(x AS VARCHAR) AS DECIMAL(38, 18)), places)
            END AS VARCHAR) AS DOUBLE);""");

  private HelperFunctions() {}

  /** The statement that defines a word of a template, if that word names a helper function. */
  static Optional<String> definitionOf(String word) {
    return Optional.ofNullable(DEFINITIONS.get(word));
  }

  private static String integerParser(String name, String type, long least, long greatest) {
    return forPostgresql(
        name + "(t TEXT) RETURNS " + type,
        "CASE WHEN t !~ %s THEN NULL\n    WHEN TRUNC(CAST(t AS NUMERIC)) BETWEEN %d AND %d\n    THEN TRUNC(CAST(t AS NUMERIC)) END"
            .formatted(NUMBER, least, greatest));
  }

  private static String forPostgresql(String signature, String value) {
    return "CREATE OR REPLACE FUNCTION pg_temp."
        + signature
        + "\nLANGUAGE sql AS $$\n  SELECT "
        + value
        + " $$;";
  }
}
