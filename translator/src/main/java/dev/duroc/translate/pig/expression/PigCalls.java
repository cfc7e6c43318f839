package dev.duroc.translate.pig.expression;

import com.google.common.collect.ObjectArrays;
import dev.duroc.builtin.type.PigType;
import dev.duroc.latin.syntax.Expression;
import java.util.List;

/** Builds calls of the Pig builtins and operators that many translations are made of. */
final class PigCalls {
  private PigCalls() {}

  static PigExpression text(String value) {
    return PigExpression.literal(value);
  }

  static PigExpression integer(long value) {
    return LiteralTranslator.integer(value);
  }

  static PigExpression concat(PigExpression... parts) {
    return StringFunctionTranslator.concat(List.of(parts));
  }

  static PigExpression size(PigExpression value) {
    return PigExpression.call("SIZE", PigType.LONG, value);
  }

  static PigExpression substring(PigExpression text, PigExpression start, PigExpression end) {
    return PigExpression.call(
        "SUBSTRING", PigType.CHARARRAY, text, start.cast(PigType.INT), end.cast(PigType.INT));
  }

  /** REPLACE, with a replacement in which {@code $1} is a group. */
  static PigExpression replace(PigExpression text, String regex, String replacement) {
    return PigExpression.call("REPLACE", PigType.CHARARRAY, text, text(regex), text(replacement));
  }

  /** REGEX_EXTRACT, which is null if there is no match. */
  static PigExpression extract(PigExpression text, String regex, int group) {
    return PigExpression.of(
        Expression.call(
            "REGEX_EXTRACT", text.value(), Expression.literal(regex), Expression.literal(group)),
        PigType.CHARARRAY,
        true);
  }

  static PigExpression matches(PigExpression text, String regex) {
    return text.compare(Expression.Op.MATCHES, text(regex));
  }

  static PigExpression sprintf(String format, PigExpression... values) {
    return PigExpression.call(
        "SPRINTF", PigType.CHARARRAY, ObjectArrays.concat(text(format), values));
  }

  static PigExpression plus(PigExpression left, PigExpression right) {
    return NumericCoercion.isInteger(left) && right.constant() instanceof Integer addend
        ? NumericCoercion.plus(left, addend)
        : arithmetic(left, Expression.Op.ADD, right);
  }

  static PigExpression minus(PigExpression left, PigExpression right) {
    return NumericCoercion.isInteger(left) && right.constant() instanceof Integer subtrahend
        ? NumericCoercion.plus(left, -(long) subtrahend)
        : arithmetic(left, Expression.Op.SUBTRACT, right);
  }

  static PigExpression times(PigExpression value, long factor) {
    if (value.constant() instanceof Integer known) {
      return integer(known * factor);
    }
    return factor == 1 ? value : arithmetic(value, Expression.Op.MULTIPLY, integer(factor));
  }

  static PigExpression divided(PigExpression value, long divisor) {
    return divisor == 1 ? value : arithmetic(value, Expression.Op.DIVIDE, integer(divisor));
  }

  static PigExpression remainder(PigExpression value, long divisor) {
    return arithmetic(value, Expression.Op.REMAINDER, integer(divisor));
  }

  static PigExpression arithmetic(PigExpression left, Expression.Op op, PigExpression right) {
    PigType type = NumericCoercion.widest(List.of(left, right));
    return NumericCoercion.binary(left, op, right, type, type);
  }

  static PigExpression compare(PigExpression value, Expression.Op op, long bound) {
    return PredicateTranslator.compare(value, op, integer(bound));
  }

  /** A bincond whose results are brought to one type. */
  static PigExpression choose(
      PigExpression condition, PigExpression then, PigExpression otherwise) {
    List<PigExpression> results = NumericCoercion.toCommonType(List.of(then, otherwise));
    return PigExpression.choice(condition, results.get(0), results.get(1));
  }

  /** A value that is null exactly when one of some operands is, for which it is not evaluated. */
  static PigExpression unlessNull(PigExpression value, PigExpression... operands) {
    PigExpression any = PigExpression.strict(value.expression(), value.type(), operands);
    return any.nullable()
        ? PigExpression.strict(
            PigExpression.choice(any.isNull(), PigExpression.nullOf(value.type()), value)
                .expression(),
            value.type(),
            operands)
        : any;
  }

  /** Marks a value as null exactly when one of some operands is. */
  static PigExpression strictIn(PigExpression value, PigExpression... operands) {
    return PigExpression.strict(value.expression(), value.type(), operands);
  }
}
