package dev.duroc.translate.pig.expression;

import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.builtin.type.PigType;
import dev.duroc.latin.syntax.Expression;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;

/** Coerces numbers to the Pig type that an operation needs. */
final class NumericCoercion {
  private static final List<PigType> WIDENING =
      List.of(PigType.INT, PigType.LONG, PigType.BIGDECIMAL, PigType.FLOAT, PigType.DOUBLE);

  /** A whole double below this reads better with its digits than with an exponent. */
  private static final double MAX_PLAIN_DIGITS = 1e15;

  private NumericCoercion() {}

  static boolean isInteger(PigExpression expression) {
    return expression.type().equals(PigType.INT) || expression.type().equals(PigType.LONG);
  }

  static PigType widest(List<PigExpression> expressions) {
    return expressions.stream()
        .map(PigExpression::type)
        .max(Comparator.comparingInt(WIDENING::indexOf))
        .orElseThrow();
  }

  /**
   * Converts an expression to another type. A constant is rewritten in that type, and anything else
   * is cast.
   */
  static PigExpression coerce(PigType type, PigExpression expression) {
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

  /**
   * Coerces expressions to their widest type. Non-numeric expressions already have the same type.
   */
  static List<PigExpression> toCommonType(List<PigExpression> expressions) {
    List<PigExpression> typed =
        expressions.stream().filter(expression -> !expression.isNullLiteral()).toList();
    PigType type = widest(typed.isEmpty() ? expressions : typed);
    return expressions.stream().map(expression -> coerce(type, expression)).toList();
  }

  /**
   * A binary operation that Pig evaluates in {@code operandType}. Pig implicitly widens one operand
   * to match the other, so only the necessary casts are written.
   */
  static PigExpression binary(
      PigExpression left,
      Expression.Op op,
      PigExpression right,
      PigType operandType,
      PigType result) {
    if (operandType.equals(PigType.INT)
        && left.type().equals(PigType.LONG)
        && right.type().equals(PigType.LONG)) {
      return left.apply(op, right, result.equals(PigType.INT) ? PigType.LONG : result);
    }
    boolean castRight =
        right.type().equals(operandType)
            || (!left.type().equals(operandType) && right.constant() != null);
    PigExpression anchor = coerce(operandType, castRight ? right : left);
    PigExpression other = castRight ? left : right;
    if (anchor.constant() != null && other.constant() == null && other.type().equals(operandType)) {
      anchor = asOtherOperand(operandType, anchor);
    } else {
      other =
          anchor.constant() == null
              ? asOtherOperand(operandType, other)
              : isInteger(other) ? other : coerce(operandType, other);
    }
    // SIZE gives a long where SQL has an integer, and so does arithmetic on it.
    PigType type =
        result.equals(PigType.INT) && other.type().equals(PigType.LONG) ? PigType.LONG : result;
    return castRight ? other.apply(op, anchor, type) : anchor.apply(op, other, type);
  }

  /** The simplest form of an expression whose other operand has the given type. */
  static PigExpression asOtherOperand(PigType type, PigExpression expression) {
    if (expression.constant() instanceof BigDecimal decimal && type.equals(PigType.BIGDECIMAL)) {
      double plain = decimal.doubleValue();
      return Double.isFinite(plain) && BigDecimal.valueOf(plain).compareTo(decimal) == 0
          ? PigExpression.literal(plain)
          : expression;
    }
    if (expression.constant() instanceof Double whole
        && type.equals(PigType.DOUBLE)
        && whole == whole.longValue()
        && Math.abs(whole) < MAX_PLAIN_DIGITS) {
      return LiteralTranslator.integer(whole.longValue());
    }
    return isInteger(expression) ? expression : coerce(type, expression);
  }

  /**
   * Adds a constant to an integer expression, folding it into a constant that is already being
   * added.
   */
  static PigExpression plus(PigExpression expression, long addend) {
    if (expression.constant() instanceof Number number) {
      return LiteralTranslator.integer(number.longValue() + addend);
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
        : expression.apply(op, LiteralTranslator.integer(Math.abs(addend)), expression.type());
  }

  /**
   * Gives equal bigdecimals one form. JOIN, COGROUP and a nested DISTINCT tell 1.5 from 1.50,
   * though GROUP, DISTINCT and RANK with one reducer do not.
   */
  static PigExpression asKey(
      PigExpression expression, RelDataType type, ScriptAnnotations annotations) {
    if (!expression.type().equals(PigType.BIGDECIMAL)) {
      return expression;
    }
    if (DurocTypeSystem.isUnconstrained(type)) {
      annotations.note(
          "As bigdecimals 1.5 and 1.50 would differ here, but as doubles they are equal.");
      return expression.cast(PigType.DOUBLE);
    }
    if (type.getScale() == 0) {
      return expression;
    }
    annotations.note(
        "1.5 and 1.50 would differ here. Adding zero gives all values the same scale.");
    return expression.apply(
        Expression.Op.ADD,
        PigExpression.literal(BigDecimal.valueOf(0, type.getScale())),
        expression.type());
  }
}
