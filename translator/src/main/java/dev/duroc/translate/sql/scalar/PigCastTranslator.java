package dev.duroc.translate.sql.scalar;

import static dev.duroc.builtin.template.TargetDialect.BIGQUERY;
import static dev.duroc.builtin.template.TargetDialect.DUROC;
import static dev.duroc.builtin.template.TargetDialect.HIVE;
import static dev.duroc.builtin.template.TargetDialect.MYSQL;
import static dev.duroc.builtin.template.TargetDialect.POSTGRESQL;
import static dev.duroc.builtin.template.TargetDialect.SNOWFLAKE;
import static dev.duroc.builtin.template.TargetDialect.TRINO;
import static java.util.Objects.requireNonNull;

import dev.duroc.builtin.PigCasts;
import dev.duroc.builtin.template.SqlTemplate;
import dev.duroc.builtin.template.SqlTemplates;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.translate.sql.query.Expr;
import java.util.List;
import java.util.Set;

/**
 * Translates Pig's casts. A string that does not parse as the target type becomes null, and a
 * fraction is truncated, not rounded.
 */
public record PigCastTranslator(ExprBuilder sql) {
  public static final String OFFSET_IS_LOST =
      "a timestamp has no offset, so times written with one, such as +02:00, may differ from Pig's.";

  private static final String NUMBER =
      "'^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$'";

  /** Pig writes an integral double with {@code .0}, as do the dialects that are not listed here. */
  private static final SqlTemplate REAL_TO_TEXT =
      SqlTemplate.of("CAST($0 AS {CHARARRAY})")
          .in("REGEXP_REPLACE(CAST($0 AS {CHARARRAY}), '^(-?\\d+)$', '\\1.0')", DUROC, POSTGRESQL)
          .in(
              "REGEXP_REPLACE(CAST($0 AS {CHARARRAY}), '^(-?[0-9]+)$', '\\\\1.0')",
              BIGQUERY,
              SNOWFLAKE)
          .in("REGEXP_REPLACE(CAST($0 AS {CHARARRAY}), '^(-?[0-9]+)$', '$1.0')", MYSQL)
          .in("IF($0 IS NOT NULL, FORMAT('%s', $0))", TRINO);

  public Expr cast(Expr value, TypeKind to) {
    TypeKind from = value.kind();
    boolean toText = to == TypeKind.CHARARRAY || to == TypeKind.BYTEARRAY;
    if (value instanceof Expr.Literal literal && literal.value() == null) {
      return Expr.nullOf(to);
    } else if (from == to || (toText && value.isText())) {
      return value;
    } else if (toText) {
      return toText(value);
    } else if (value.isText()) {
      return fromText(value, to);
    } else if (to == TypeKind.DATETIME) {
      return sql.apply(to, SqlTemplates.INSTANT, cast(value, TypeKind.LONG));
    } else if (from == TypeKind.DATETIME) {
      return cast(sql.apply(TypeKind.LONG, SqlTemplates.MILLISECONDS, value), to);
    } else if (to == TypeKind.BOOLEAN) {
      return Expr.predicate("$0 <> 0", value);
    } else if (from == TypeKind.BOOLEAN) {
      return cast(Expr.of(TypeKind.INT, "CASE WHEN $0 THEN 1 WHEN NOT $0 THEN 0 END", value), to);
    }
    return plainCast(
        isInteger(to) && !isInteger(from)
            ? sql.apply(from, SqlTemplates.TRUNCATE, value.typed())
            : value,
        to);
  }

  /** Casts values to a common type: their own if they all share it, and otherwise chararray. */
  public List<Expr> toCommonType(List<Expr> values) {
    List<TypeKind> kinds =
        values.stream()
            .filter(value -> !value.equals(Expr.nullOf(value.kind())))
            .map(Expr::kind)
            .distinct()
            .toList();
    TypeKind kind =
        kinds.isEmpty()
            ? values.get(0).kind()
            : kinds.size() == 1 ? kinds.get(0) : TypeKind.CHARARRAY;
    return values.stream().map(value -> cast(value, kind)).toList();
  }

  static boolean isInteger(TypeKind kind) {
    return kind == TypeKind.INT || kind == TypeKind.LONG || kind == TypeKind.BIGINTEGER;
  }

  /** Removes a widening cast that SQL would apply implicitly in a comparison. */
  static Expr unwidened(Expr value) {
    return value instanceof Expr.Call call
            && call.template().matches("CAST\\(\\$0 AS \\{(LONG|DOUBLE)}\\)")
            && Set.of(TypeKind.INT, TypeKind.LONG).contains(call.operands().get(0).kind())
        ? call.operands().get(0)
        : value;
  }

  private static Expr plainCast(Expr value, TypeKind to) {
    return new Expr.Call(
        to, "CAST($0 AS {" + to.name() + "})", List.of(value), value.isNeverNull());
  }

  private Expr toText(Expr value) {
    if (value instanceof Expr.Literal literal) {
      return Expr.text(PigCasts.toChararray(requireNonNull(literal.value())));
    }
    return switch (value.kind()) {
      case BOOLEAN ->
          Expr.of(
              TypeKind.CHARARRAY, "CASE WHEN $0 THEN 'true' WHEN NOT $0 THEN 'false' END", value);
      case DATETIME -> new DateTimeTranslator(sql).toIso(value);
      case FLOAT, DOUBLE -> {
        sql.warn(
            "Pig writes a double as 100.0, and from ten million on as 1.0E7, which SQL may not.");
        yield sql.apply(TypeKind.CHARARRAY, REAL_TO_TEXT, value);
      }
      default -> plainCast(value, TypeKind.CHARARRAY);
    };
  }

  private Expr fromText(Expr text, TypeKind to) {
    if (to == TypeKind.BOOLEAN) {
      return Expr.predicate(
          "CASE LOWER($0) WHEN 'true' THEN TRUE WHEN 'false' THEN FALSE END", text);
    } else if (text instanceof Expr.Literal literal && to.isNumber()) {
      Object number = PigCasts.toNumber(to, requireNonNull(literal.value()));
      if (!(number instanceof Number real) || Double.isFinite(real.doubleValue())) {
        return new Expr.Literal(to, number);
      }
    }
    sql.note("In Pig, text that is not of the type wanted becomes NULL.");
    if (to == TypeKind.DATETIME) {
      sql.warn(OFFSET_IS_LOST);
    }
    return switch (to) {
      case INT, LONG -> toInteger(text, to);
      case DATETIME ->
          sql.apply(
              to,
              tryCast(to)
                  .in("pg_temp.to_datetime($0)", POSTGRESQL)
                  .in("CAST($0 AS {DATETIME})", MYSQL),
              text);
      case DOUBLE -> sql.apply(to, tryCast(to).in("pg_temp.to_double($0)", POSTGRESQL), text);
      case FLOAT ->
          sql.apply(to, tryCast(to).in("CAST(pg_temp.to_double($0) AS REAL)", POSTGRESQL), text);
      case BIGINTEGER ->
          Expr.of(
              to,
              "CASE WHEN $0 THEN $1 END",
              sql.apply(
                  TypeKind.BOOLEAN, SqlTemplates.REGEX_CONTAINS, text, Expr.text("^[-+]?[0-9]+$")),
              plainCast(text, to));
      default -> sql.apply(to, tryCast(to).in("pg_temp.to_decimal($0)", POSTGRESQL), text);
    };
  }

  /**
   * Parses an integer as Pig does, reading {@code 3.9} as 3. A long is parsed as a decimal, since a
   * double cannot hold every long.
   */
  private Expr toInteger(Expr text, TypeKind to) {
    if (sql.isIn(POSTGRESQL)) {
      return Expr.of(to, to == TypeKind.INT ? "pg_temp.to_int($0)" : "pg_temp.to_long($0)", text);
    }
    TypeKind number = to == TypeKind.INT ? TypeKind.DOUBLE : TypeKind.BIGDECIMAL;
    Expr truncated =
        sql.apply(number, SqlTemplates.TRUNCATE, sql.apply(number, tryCast(number), text));
    return sql.isIn(SNOWFLAKE, MYSQL)
        ? plainCast(truncated, to)
        : sql.apply(to, tryCast(to), truncated);
  }

  /** A cast that returns null on failure. */
  private static SqlTemplate tryCast(TypeKind to) {
    String type = " AS {" + to.name() + "})";
    return SqlTemplate.of("TRY_CAST($0" + type)
        .in("SAFE_CAST($0" + type, BIGQUERY)
        .in("CAST($0" + type, HIVE)
        .in("CAST(REGEXP_SUBSTR($0, " + NUMBER + ")" + type, MYSQL);
  }
}
