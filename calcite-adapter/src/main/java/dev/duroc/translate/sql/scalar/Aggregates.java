package dev.duroc.translate.sql.scalar;

import static dev.duroc.builtin.form.Dialect.BIGQUERY;
import static dev.duroc.builtin.form.Dialect.DUCKDB;
import static dev.duroc.builtin.form.Dialect.DUROC;
import static dev.duroc.builtin.form.Dialect.HIVE;
import static dev.duroc.builtin.form.Dialect.MYSQL;
import static dev.duroc.builtin.form.Dialect.POSTGRESQL;
import static dev.duroc.builtin.form.Dialect.SNOWFLAKE;
import static dev.duroc.builtin.form.Dialect.SPARK;
import static dev.duroc.builtin.form.Dialect.TRINO;

import dev.duroc.builtin.Aggregation;
import dev.duroc.builtin.form.SqlForm;
import dev.duroc.builtin.type.Kind;
import dev.duroc.translate.sql.query.Expr;
import java.util.List;

/**
 * The aggregate functions of SQL, over the rows that meet some conditions.
 *
 * @param distinct whether each value counts once
 */
public record Aggregates(Phrasing sql, List<Expr> conditions, boolean distinct) {
  public Expr countRows() {
    return count(
        hasFilterClause() || conditions.isEmpty()
            ? call(Kind.LONG, "COUNT", Expr.of(Kind.INT, "*"))
            : call(Kind.LONG, "COUNT", Expr.number(1)));
  }

  /** Any but COUNT_STAR. */
  public Expr of(Aggregation function, Kind kind, Expr value) {
    return switch (function) {
      case COUNT, COUNT_STAR -> count(call(kind, "COUNT", value));
      case MIN, MAX -> call(kind, function.name(), sql.collated(value.typed()));
      case SUM, AVG -> {
        boolean widened =
            kind == Kind.DOUBLE
                && (value.kind() == Kind.FLOAT || !sql.isIn(DUCKDB, SPARK, HIVE, TRINO, BIGQUERY));
        yield call(
            kind,
            function.name(),
            widened ? new Conversions(sql).cast(value, kind).typed() : value.typed());
      }
    };
  }

  /** PostgreSQL's sum of longs is a decimal, which would then divide as one. */
  public Expr narrowed(Expr sum, Expr value) {
    return value.kind() == Kind.LONG && sql.isIn(DUROC, POSTGRESQL, DUCKDB)
        ? Expr.of(Kind.LONG, "CAST($0 AS BIGINT)", sum)
        : sum;
  }

  /** The texts with a delimiter between them, and null if there are none. */
  public Expr list(Expr text, Expr delimiter, List<Expr> order) {
    SqlForm form =
        order.isEmpty()
            ? SqlForm.of("STRING_AGG($0, $1)")
                .in("LISTAGG($0, $1)", SNOWFLAKE)
                .in("LISTAGG($0, $1) WITHIN GROUP (ORDER BY $0)", TRINO)
                .in("CONCAT_WS($1, COLLECT_LIST($0))", SPARK, HIVE)
                .in("GROUP_CONCAT($0 SEPARATOR $1)", MYSQL)
            : SqlForm.of("STRING_AGG($0, $1 ORDER BY $2)")
                .in("LISTAGG($0, $1) WITHIN GROUP (ORDER BY $2)", SNOWFLAKE, TRINO, SPARK)
                .in("GROUP_CONCAT($0 ORDER BY $2 SEPARATOR $1)", MYSQL)
                .notIn(HIVE);
    return order.isEmpty()
        ? sql.apply(Kind.CHARARRAY, form, chosen(text), delimiter)
        : sql.apply(Kind.CHARARRAY, form, chosen(text), delimiter, Expr.list(order));
  }

  private static Expr count(Expr.Form call) {
    return call.neverNull();
  }

  private Expr.Form call(Kind kind, String function, Expr value) {
    String call = function + (distinct ? "(DISTINCT $0)" : "($0)");
    return hasFilterClause() && !conditions.isEmpty()
        ? Expr.of(kind, call + " FILTER (WHERE $1)", value, Expr.all(conditions))
        : Expr.of(kind, call, chosen(value));
  }

  private Expr chosen(Expr value) {
    return conditions.isEmpty()
        ? value
        : Choices.of(List.of(Expr.all(conditions), value), Expr.nullOf(value.kind()));
  }

  private boolean hasFilterClause() {
    return sql.isIn(DUROC, POSTGRESQL, DUCKDB, TRINO);
  }
}
