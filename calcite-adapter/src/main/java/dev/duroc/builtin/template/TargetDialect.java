package dev.duroc.builtin.template;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.SpellingSuggester;
import dev.duroc.dialect.Dialect;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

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
    Optional<TargetDialect> found = find(name);
    if (found.isPresent()) {
      return found.get();
    } else if (Dialect.named(name).isPresent()) {
      throw Diagnostic.unsupported(
              "translating Pig Latin into the SQL of " + Dialect.named(name).get())
          .fix("leave the dialect out, or choose one of docs/pig-to-sql.md")
          .toException();
    }
    List<String> names =
        Arrays.stream(values()).map(each -> each.name().toLowerCase(Locale.ROOT)).toList();
    throw Diagnostic.error(ErrorCode.BAD_VALUE, "there is no dialect named `" + name + "`")
        .fix(SpellingSuggester.suggest(name, names, "use one of " + String.join(", ", names)))
        .toException();
  }

  public static Optional<TargetDialect> find(String name) {
    return Arrays.stream(values())
        .filter(dialect -> dialect.name().equalsIgnoreCase(name))
        .findFirst();
  }

  public boolean isOneOf(TargetDialect... dialects) {
    return Arrays.asList(dialects).contains(this);
  }

  @Override
  public String toString() {
    return product;
  }
}
