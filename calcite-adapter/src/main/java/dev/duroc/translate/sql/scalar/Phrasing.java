package dev.duroc.translate.sql.scalar;

import static dev.duroc.builtin.form.Dialect.HIVE;
import static dev.duroc.builtin.form.Dialect.MYSQL;
import static dev.duroc.builtin.form.Dialect.POSTGRESQL;
import static dev.duroc.builtin.form.Dialect.SNOWFLAKE;
import static dev.duroc.builtin.form.Dialect.SPARK;

import dev.duroc.builtin.form.Dialect;
import dev.duroc.builtin.form.SqlForm;
import dev.duroc.builtin.type.Kind;
import dev.duroc.diagnostic.Span;
import dev.duroc.translate.sql.query.Expr;
import dev.duroc.translate.sql.query.Lexicon;
import dev.duroc.translate.sql.query.Select;
import dev.duroc.translate.sql.query.Warnings;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes expressions in one dialect.
 *
 * @param select takes what a reader should be told of them
 * @param where the part of the script that is being translated, if that is known
 */
public record Phrasing(Lexicon lexicon, Select select, Span where) {
  public Phrasing at(Span part) {
    return new Phrasing(lexicon, select, part);
  }

  public Dialect dialect() {
    return lexicon.dialect();
  }

  public boolean isIn(Dialect... dialects) {
    return dialect().isOneOf(dialects);
  }

  public void note(String difference) {
    select.notes().add(difference);
  }

  /** Notes a way in which the SQL may not give Pig's rows. */
  public void warn(String difference) {
    select.warnings().add(Warnings.of(difference, where));
  }

  Expr apply(Kind kind, SqlForm form, Expr... arguments) {
    String template = form.templates().get(dialect());
    if (template == null) {
      throw Refusal.in(dialect(), "this").toException();
    }
    Expr[] operands =
        form.operands().isEmpty()
            ? arguments
            : form.operands().stream()
                .map(inner -> apply(kind, inner, arguments))
                .toArray(Expr[]::new);
    // A form that only picks an operand must leave it its own precedence.
    return template.matches("\\$\\d")
        ? operands[template.charAt(1) - '0']
        : Expr.of(kind, template, operands);
  }

  /** Texts one after another, and null if any is. */
  public Expr concat(List<Expr> texts) {
    return isIn(MYSQL, HIVE) && texts.size() > 1
        ? Expr.of(Kind.CHARARRAY, "CONCAT($0)", Expr.list(texts))
        : Expr.joined(Kind.CHARARRAY, " || ", texts);
  }

  /** A value that sorts as it does in Pig: a text by the codes of its characters. */
  Expr collated(Expr value) {
    return value.isText() && isIn(POSTGRESQL)
        ? Expr.of(value.kind(), "$0 COLLATE \"C\"", value)
        : value;
  }

  /** A key of an ORDER BY, with null below every value. */
  public Expr sortKey(Expr value, boolean descending) {
    String nulls = value.isNeverNull() ? "" : lexicon.nullsLow(descending);
    if (!nulls.isEmpty()) {
      note("Pig sorts NULL below every value.");
    }
    String direction = (descending ? " DESC" : "") + nulls;
    return direction.isEmpty()
        ? collated(value)
        : Expr.of(value.kind(), "$0" + direction, collated(value));
  }

  /** Whether two keys of a GROUP are the same, as two nulls are. */
  public Expr same(Expr left, Expr right) {
    return apply(
        Kind.BOOLEAN,
        SqlForm.of("$0 IS NOT DISTINCT FROM $1").in("$0 <=> $1", SPARK, HIVE, MYSQL),
        left,
        right);
  }

  /** A call with an OVER clause. */
  public Expr over(Expr call, List<Expr> partition, List<Expr> order) {
    List<Expr> clauses = new ArrayList<>();
    if (!partition.isEmpty()) {
      clauses.add(Expr.of(Kind.TUPLE, "PARTITION BY $0", Expr.list(partition)));
    }
    if (!order.isEmpty()) {
      clauses.add(Expr.of(Kind.TUPLE, "ORDER BY $0", Expr.list(order)));
    }
    return new Expr.Form(
        call.kind(),
        "$0 OVER ($1)",
        List.of(call, Expr.joined(Kind.TUPLE, " ", clauses)),
        call.isNeverNull());
  }

  /** The number of each row within its partition, from 1. */
  public Expr rowNumber(List<Expr> partition, List<Expr> order) {
    if (order.isEmpty()) {
      warn("Pig takes rows in the order of their file. SQL promises none without ORDER BY.");
    }
    List<Expr> keys =
        order.isEmpty() && isIn(SPARK, SNOWFLAKE) ? List.of(Expr.nullOf(Kind.INT)) : order;
    return over(Expr.of(Kind.LONG, "ROW_NUMBER()").neverNull(), partition, keys);
  }

  /** The value of an argument that has to be written in the script. */
  public static Object constant(Expr argument, String role) {
    if (argument instanceof Expr.Literal literal && literal.value() != null) {
      return literal.value();
    }
    throw Refusal.of(role + " that is not a constant").toException();
  }
}
