package dev.duroc.translate.pig.expression;

import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.builtin.type.PigType;
import dev.duroc.latin.syntax.Expression;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;

/** Brings numbers to the Pig type that an operation needs. */
final class NumericCoercion {
  private static final List<PigType> WIDENING =
      List.of(PigType.INT, PigType.LONG, PigType.BIGDECIMAL, PigType.FLOAT, PigType.DOUBLE);

  private NumericCoercion() {}

  static boolean isWhole(PigExpression expression) {
    return expression.type().equals(PigType.INT) || expression.type().equals(PigType.LONG);
  }

  static PigType widest(List<PigExpression> terms) {
    return terms.stream()
        .map(PigExpression::type)
        .max(Comparator.comparingInt(WIDENING::indexOf))
        .orElseThrow();
  }

  /** The term in another type: a constant is written anew, and anything else is cast. */
  static PigExpression as(PigType type, PigExpression expression) {
    if (expression.type().equals(type) || !(expression.constant() instanceof Number number)) {
      return expression.cast(type);
    }
    return switch (type.kind()) {
      case LONG -> PigExpression.literal(number.longValue());
      case DOUBLE -> PigExpression.literal(number.doubleValue());
      case BIGDECIMAL -> PigExpression.literal(new BigDecimal(number.toString()));
      default -> expression.cast(type);
    };
  }

  /** The terms, all of one type. Those that are not numbers are of one type already. */
  static List<PigExpression> alike(List<PigExpression> terms) {
    List<PigExpression> typed =
        terms.stream().filter(expression -> !expression.isNullLiteral()).toList();
    PigType type = widest(typed.isEmpty() ? terms : typed);
    return terms.stream().map(expression -> as(type, expression)).toList();
  }

  /**
   * An operation that Pig works out in the type {@code within}. Pig widens one operand to meet the
   * other by itself, so no more is written than that needs.
   */
  static PigExpression operate(
      PigExpression left, Expression.Op op, PigExpression right, PigType within, PigType result) {
    boolean castRight =
        right.type().equals(within) || (!left.type().equals(within) && right.constant() != null);
    PigExpression anchor = as(within, castRight ? right : left);
    PigExpression other = castRight ? left : right;
    if (anchor.constant() != null && other.constant() == null && other.type().equals(within)) {
      anchor = beside(within, anchor);
    } else {
      other =
          anchor.constant() == null
              ? beside(within, other)
              : isWhole(other) ? other : as(within, other);
    }
    return castRight ? other.apply(op, anchor, result) : anchor.apply(op, other, result);
  }

  /** A term for the other side of an operand of this type, as plainly as it can be written. */
  static PigExpression beside(PigType type, PigExpression expression) {
    if (expression.constant() instanceof BigDecimal decimal && type.equals(PigType.BIGDECIMAL)) {
      double plain = decimal.doubleValue();
      return Double.isFinite(plain) && BigDecimal.valueOf(plain).compareTo(decimal) == 0
          ? PigExpression.literal(plain)
          : expression;
    }
    return isWhole(expression) ? expression : as(type, expression);
  }

  /** Adds a constant to a whole number, merging it with one that is being added already. */
  static PigExpression plus(PigExpression expression, long addend) {
    if (expression.constant() instanceof Number number) {
      return LiteralTranslator.whole(number.longValue() + addend);
    }
    if (expression.expression() instanceof Expression.Binary sum
        && (sum.op() == Expression.Op.ADD || sum.op() == Expression.Op.SUBTRACT)
        && sum.right() instanceof Expression.Literal literal
        && literal.value() instanceof Integer earlier) {
      return plus(
          new PigExpression(sum.left(), expression.type(), expression.nullWhen()),
          addend + (sum.op() == Expression.Op.ADD ? earlier : -earlier));
    }
    Expression.Op op = addend < 0 ? Expression.Op.SUBTRACT : Expression.Op.ADD;
    return addend == 0
        ? expression
        : expression.apply(op, LiteralTranslator.whole(Math.abs(addend)), expression.type());
  }

  static PigExpression asKey(
      PigExpression expression, RelDataType type, ScriptAnnotations annotations) {
    if (!expression.type().equals(PigType.BIGDECIMAL)) {
      return expression;
    }
    if (DurocTypeSystem.isUnconstrained(type)) {
      annotations.note(
          "As bigdecimals 1.5 and 1.50 would be two keys to Pig, but as doubles they are one.");
      return expression.cast(PigType.DOUBLE);
    }
    if (type.getScale() == 0) {
      return expression;
    }
    annotations.note(
        "1.5 and 1.50 would be two keys to Pig. Adding zero gives all values the same places.");
    return expression.apply(
        Expression.Op.ADD,
        PigExpression.literal(BigDecimal.valueOf(0, type.getScale())),
        expression.type());
  }
}
