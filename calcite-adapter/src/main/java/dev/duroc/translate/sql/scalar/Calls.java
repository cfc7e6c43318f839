package dev.duroc.translate.sql.scalar;

import static dev.duroc.builtin.form.Dialect.BIGQUERY;
import static dev.duroc.builtin.form.Dialect.DUCKDB;
import static dev.duroc.builtin.form.Dialect.DUROC;
import static dev.duroc.builtin.form.Dialect.MYSQL;
import static dev.duroc.builtin.form.Dialect.POSTGRESQL;
import static dev.duroc.builtin.form.Dialect.SNOWFLAKE;
import static dev.duroc.builtin.form.Dialect.TRINO;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.duroc.algebra.Plugin;
import dev.duroc.algebra.Routine;
import dev.duroc.builtin.Arithmetic;
import dev.duroc.builtin.Builtins;
import dev.duroc.builtin.form.Forms;
import dev.duroc.builtin.form.SqlForm;
import dev.duroc.builtin.type.Kind;
import dev.duroc.translate.sql.query.Expr;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Translates the call of a routine that takes single values and gives one. */
public record Calls(Phrasing sql) {
  /** The numbers that ROUND_TO knows these modes by. */
  private static final int HALF_UP = 4;

  private static final int HALF_EVEN = 6;

  public Expr call(Routine routine, Kind kind, List<Expr> arguments) {
    String name = routine.getName();
    if (!routine.bound().isEmpty() && routine.bound().get(0) instanceof Plugin code) {
      SqlForm form =
          Piggybank.formOf(code.className()).orElseThrow(() -> Refusal.ofCode(name).toException());
      return sql.apply(kind, form, arguments.toArray(Expr[]::new));
    } else if (name.startsWith("CAST_TO_")) {
      return new Conversions(sql).cast(arguments.get(0), kind);
    } else if (routine.method().getDeclaringClass() == Arithmetic.class) {
      return new Operators(sql).arithmetic(name, kind, arguments);
    }
    Patterns patterns = new Patterns(sql);
    Dates dates = new Dates(sql);
    Expr first = requireNonNull(Iterables.getFirst(arguments, Expr.nullOf(kind)));
    return switch (name) {
      case "AMONG" ->
          Operators.in(
              first,
              ((Set<?>) routine.bound().get(0))
                  .stream().<Expr>map(value -> new Expr.Literal(first.kind(), value)).toList());
      case "CONCAT" ->
          sql.concat(
              arguments.stream()
                  .map(part -> new Conversions(sql).cast(part, Kind.CHARARRAY))
                  .toList());
      case "SIZE" ->
          routine.method().getName().equals("length")
              ? sql.apply(kind, Forms.LENGTH, first)
              : size(first);
      case "SUBSTRING" -> substring(routine, arguments);
      case "SPRINTF" -> new Formats(sql).format(arguments);
      case "ROUND_TO" -> roundTo(routine, kind, arguments);
      case "MATCHES" -> patterns.matches(first, arguments.get(1));
      case "REPLACE" -> patterns.replace(first, arguments.get(1), arguments.get(2));
      case "REGEX_EXTRACT" ->
          patterns.extract(
              first,
              arguments.get(1),
              (Integer) Phrasing.constant(arguments.get(2), "a group"),
              option(routine).filter(Boolean::parseBoolean).isPresent());
      case "ToDate" ->
          switch (arguments.size()) {
            case 1 -> first.isText() ? dates.fromIso(first) : declared(routine, kind, arguments);
            case 2 -> dates.parse(first, arguments.get(1));
            default -> dates.parse(first, arguments.get(1), arguments.get(2));
          };
      case "ToString" ->
          arguments.size() == 1 ? dates.toIso(first) : dates.format(first, arguments.get(1));
      case "AddDuration" -> dates.add(first, arguments.get(1), 1);
      case "SubtractDuration" -> dates.add(first, arguments.get(1), -1);
      default -> declared(routine, kind, arguments);
    };
  }

  /** The argument that a DEFINE gave to a builtin that takes one. */
  public static Optional<String> option(Routine routine) {
    return ((List<?>) routine.bound().get(0)).stream().map(String::valueOf).findFirst();
  }

  private Expr declared(Routine routine, Kind kind, List<Expr> arguments) {
    SqlForm form = Builtins.formOf(routine);
    String name = "`" + routine.getName() + "`";
    if (!form.templates().containsKey(sql.dialect())
        || form.operands().stream()
            .anyMatch(inner -> !inner.templates().containsKey(sql.dialect()))) {
      throw (form.templates().isEmpty() ? Refusal.of(name) : Refusal.in(sql.dialect(), name))
          .toException();
    }
    if (routine.getName().equals("UPPER") && !sql.isIn(DUROC)) {
      sql.warn("the capitals of a few letters differ by engine. Pig makes SS of a sharp s.");
    } else if (requireNonNull(form.templates().get(sql.dialect())).contains("'NaN'")) {
      sql.warn("outside its domain this gives NaN, which SQL compares and aggregates unlike Pig.");
    }
    Expr call = sql.apply(kind, form, arguments.stream().map(Expr::typed).toArray(Expr[]::new));
    return arguments.isEmpty() && call instanceof Expr.Form constant ? constant.neverNull() : call;
  }

  private Expr size(Expr value) {
    return sql.apply(
        Kind.LONG,
        switch (value.kind()) {
          case CHARARRAY -> Forms.LENGTH;
          case BYTEARRAY ->
              SqlForm.of("OCTET_LENGTH($0)")
                  .in("STRLEN($0)", DUCKDB)
                  .in("LENGTH(TO_UTF8($0))", TRINO);
          default -> SqlForm.of("CASE WHEN $0 IS NOT NULL THEN 1 END");
        },
        value);
  }

  /** Where the positions are constants, so are most of the tests of them. */
  private Expr substring(Routine routine, List<Expr> arguments) {
    if (arguments.get(1) instanceof Expr.Literal start
        && start.value() instanceof Integer from
        && arguments.get(2) instanceof Expr.Literal end
        && end.value() instanceof Integer to
        && from >= 0
        && from <= to) {
      Expr text = arguments.get(0);
      Expr part =
          Expr.of(
              Kind.CHARARRAY,
              "SUBSTR($0, $1, $2)",
              text,
              Expr.number(from + 1),
              Expr.number(to - from));
      Expr longEnough = Expr.test("$0 >= $1", sql.apply(Kind.LONG, Forms.LENGTH, text), start);
      return from == 0 ? part : Choices.of(List.of(longEnough, part), Expr.nullOf(Kind.CHARARRAY));
    }
    return declared(routine, Kind.CHARARRAY, arguments);
  }

  /** Pig rounds the digits that it would print, not the binary fraction. */
  private Expr roundTo(Routine routine, Kind kind, List<Expr> arguments) {
    Object mode =
        arguments.size() == 2 ? HALF_EVEN : Phrasing.constant(arguments.get(2), "a rounding mode");
    if (!mode.equals(HALF_EVEN) && !mode.equals(HALF_UP)) {
      throw Refusal.of("the rounding mode " + mode + " of " + routine.getName()).toException();
    }
    SqlForm halfUp =
        SqlForm.of("ROUND($0, $1)")
            .in(
                "CAST(ROUND(CAST(CAST($0 AS {CHARARRAY}) AS {BIGDECIMAL}), $1) AS {DOUBLE})",
                POSTGRESQL,
                MYSQL);
    SqlForm halfEven =
        SqlForm.of("BROUND($0, $1)")
            .in("pg_temp.round_even($0, $1)", POSTGRESQL)
            .in("round_half_even($0, $1)", DUCKDB)
            .in(
                "CAST(ROUND(CAST(CAST($0 AS STRING) AS BIGNUMERIC), $1, 'ROUND_HALF_EVEN') AS FLOAT64)",
                BIGQUERY)
            .in("CAST(ROUND(CAST($0 AS DECIMAL(38, 15)), $1, 'HALF_TO_EVEN') AS DOUBLE)", SNOWFLAKE)
            .in("ROUND($0, $1)", MYSQL)
            .notIn(TRINO);
    if (mode.equals(HALF_EVEN)) {
      sql.note("ROUND_TO sends a half to the even digit, where ROUND sends it away from zero.");
    }
    Conversions conversions = new Conversions(sql);
    Expr number = conversions.cast(arguments.get(0).typed(), Kind.DOUBLE);
    return conversions.cast(
        sql.apply(Kind.DOUBLE, mode.equals(HALF_UP) ? halfUp : halfEven, number, arguments.get(1)),
        kind);
  }
}
