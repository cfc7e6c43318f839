package dev.duroc.translate.sql.scalar;

import static dev.duroc.builtin.template.TargetDialect.BIGQUERY;
import static dev.duroc.builtin.template.TargetDialect.DUROC;
import static dev.duroc.builtin.template.TargetDialect.POSTGRESQL;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import dev.duroc.builtin.template.SqlTemplate;
import dev.duroc.builtin.template.SqlTemplates;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.translate.sql.query.Expr;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlKind;

/** Translates arithmetic, comparisons and logical operators. */
public record ScalarOperatorTranslator(ExprBuilder sql) {
  private static final ImmutableMap<String, String> OPPOSITES =
      ImmutableMap.<String, String>builder()
          .put("$0 = $1", "$0 <> $1")
          .put("$0 <> $1", "$0 = $1")
          .put("$0 < $1", "$0 >= $1")
          .put("$0 >= $1", "$0 < $1")
          .put("$0 > $1", "$0 <= $1")
          .put("$0 <= $1", "$0 > $1")
          .put("$0 IS NULL", "$0 IS NOT NULL")
          .put("$0 IS NOT NULL", "$0 IS NULL")
          .put("$0 IN ($1)", "$0 NOT IN ($1)")
          .put("$0 LIKE $1", "$0 NOT LIKE $1")
          .buildOrThrow();

  Expr arithmetic(String operation, TypeKind kind, List<Expr> operands) {
    if (operation.equals("NEGATE")) {
      return Expr.of(kind, "-$0", operands.get(0).typed());
    }
    // One operand of the right type is enough to give the operation that type.
    Expr right = operands.get(1);
    Expr left = right instanceof Expr.Literal ? operands.get(0).typed() : operands.get(0);
    if (!(left instanceof Expr.Literal) && left.kind() == kind) {
      right = PigCastTranslator.unwidened(right);
    }
    return switch (operation) {
      case "ADD" -> Expr.of(kind, "$0 + $1", left, right);
      case "SUBTRACT" -> Expr.of(kind, "$0 - $1", left, right);
      case "MULTIPLY" -> Expr.of(kind, "$0 * $1", left, right);
      case "DIVIDE" -> quotient(kind, left, divisor(right));
      default ->
          kind == TypeKind.BIGINTEGER
              ? Expr.of(kind, "MOD(MOD($0, $1) + ABS($1), $1)", left, divisor(right))
              : sql.apply(
                  kind,
                  SqlTemplate.of("$0 % $1").in("MOD($0, $1)", BIGQUERY),
                  left,
                  divisor(right));
    };
  }

  private Expr quotient(TypeKind kind, Expr left, Expr right) {
    if (kind == TypeKind.BIGDECIMAL && sql.isIn(DUROC, POSTGRESQL)) {
      sql.note(
          "Pig rounds a quotient of bigdecimals to six places, or more if they have many digits.");
      Expr digits =
          right instanceof Expr.Literal literal && literal.value() instanceof BigDecimal divisor
              ? Expr.number(divisor.precision())
              : Expr.of(
                  TypeKind.INT,
                  "LENGTH(LTRIM(TRANSLATE(CAST($0 AS {CHARARRAY}), '-.', ''), '0'))",
                  right);
      return Expr.of(kind, "ROUND($0 / $1, GREATEST(6, SCALE($0) + $2 + 1))", left, right, digits);
    } else if (kind == TypeKind.BIGDECIMAL) {
      sql.warn(
          "Pig rounds a quotient of bigdecimals to six places or a few more. SQL keeps its own.");
    }
    SqlTemplate integerDivision =
        kind == TypeKind.BIGINTEGER
            ? SqlTemplates.QUOTIENT.in("DIV($0, $1)", DUROC, POSTGRESQL)
            : SqlTemplates.QUOTIENT;
    return sql.apply(
        kind,
        PigCastTranslator.isInteger(kind) ? integerDivision : SqlTemplate.of("$0 / $1"),
        left,
        right);
  }

  private Expr divisor(Expr value) {
    if (value.isNeverNull()
        && value instanceof Expr.Literal literal
        && literal.value() instanceof Number number
        && number.doubleValue() != 0) {
      return value;
    }
    sql.note("In Pig, dividing by zero gives NULL.");
    return Expr.of(value.kind(), "NULLIF($0, 0)", value);
  }

  public Expr compare(SqlKind comparison, Expr left, Expr right) {
    List<Expr> sides = new PigCastTranslator(sql).toCommonType(List.of(left, right));
    boolean equality = comparison == SqlKind.EQUALS || comparison == SqlKind.NOT_EQUALS;
    Expr first = PigCastTranslator.unwidened(sides.get(0));
    Expr second = PigCastTranslator.unwidened(sides.get(1));
    return new Expr.Call(
        TypeKind.BOOLEAN,
        "$0 " + comparison.sql + " $1",
        List.of(equality ? first : sql.collated(first), second),
        left.isNeverNull() && right.isNeverNull());
  }

  /** The OR of some conditions, written as IN if they are all equalities on one value. */
  public static Expr or(List<Expr> conditions) {
    List<Expr> subjects = new ArrayList<>();
    List<Expr> candidates = new ArrayList<>();
    for (Expr condition : conditions) {
      if (condition instanceof Expr.Call call && call.template().equals("$0 = $1")) {
        subjects.add(call.operands().get(0));
        candidates.add(call.operands().get(1));
      }
    }
    return conditions.size() > 1
            && subjects.size() == conditions.size()
            && Set.copyOf(subjects).size() == 1
        ? in(subjects.get(0), candidates)
        : Expr.joined(TypeKind.BOOLEAN, " OR ", conditions);
  }

  static Expr in(Expr subject, List<Expr> candidates) {
    return Expr.predicate(
        "$0 IN ($1)", PigCastTranslator.unwidened(subject), Expr.list(candidates));
  }

  public static Expr not(Expr condition) {
    if (condition instanceof Expr.Call call && OPPOSITES.containsKey(call.template())) {
      return new Expr.Call(
          TypeKind.BOOLEAN,
          requireNonNull(OPPOSITES.get(call.template())),
          call.operands(),
          call.isNeverNull());
    }
    return Expr.predicate("NOT $0", condition);
  }

  public static Expr isNull(Expr value) {
    return Expr.predicate("$0 IS NULL", value).neverNull();
  }

  public static Expr isNotTrue(Expr condition) {
    return Expr.predicate("NOT COALESCE($0, FALSE)", condition).neverNull();
  }
}
