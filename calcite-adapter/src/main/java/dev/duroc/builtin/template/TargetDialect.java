package dev.duroc.builtin.template;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.SpellingSuggester;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The SQL dialects into which Pig Latin can be translated. */
public enum TargetDialect {
  DUROC("Duroc"),
  POSTGRESQL("PostgreSQL"),
  DUCKDB("DuckDB"),
  SPARK("Spark"),
  HIVE("Hive"),
  BIGQUERY("BigQuery"),
  SNOWFLAKE("Snowflake"),
  TRINO("Trino"),
  MYSQL("MySQL");

  private final String product;

  TargetDialect(String product) {
    this.product = product;
  }

  /** Returns the dialect with this name, ignoring case. */
  public static TargetDialect named(String name) {
    for (TargetDialect dialect : values()) {
      if (dialect.name().equalsIgnoreCase(name)) {
        return dialect;
      }
    }
    List<String> names =
        Arrays.stream(values()).map(each -> each.name().toLowerCase(Locale.ROOT)).toList();
    throw Diagnostic.error(ErrorCode.BAD_VALUE, "there is no dialect named `" + name + "`")
        .fix(SpellingSuggester.suggest(name, names, "use one of " + String.join(", ", names)))
        .toException();
  }

  public boolean isOneOf(TargetDialect... dialects) {
    return Arrays.asList(dialects).contains(this);
  }

  @Override
  public String toString() {
    return product;
  }
}
