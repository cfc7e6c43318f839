package dev.duroc.translate.pig.expression;

import static dev.duroc.builtin.type.PigType.BIGDECIMAL;
import static dev.duroc.builtin.type.PigType.DOUBLE;
import static dev.duroc.builtin.type.PigType.INT;
import static dev.duroc.builtin.type.PigType.LONG;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.math.LongMath;
import dev.duroc.builtin.type.PigType;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Dialect;
import dev.duroc.dialect.Feature;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.sql.function.cast.SqlCasts;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Translates arithmetic and numeric functions. */
final class NumericFunctionTranslator {
  private static final ImmutableMap<String, Expression.Op> OPERATORS =
      ImmutableMap.of(
          "+", Expression.Op.ADD, "-", Expression.Op.SUBTRACT, "*", Expression.Op.MULTIPLY);

  /** The number one with a large scale. Multiplying by it adds decimal places. */
  private static final BigDecimal SCALED_ONE = new BigDecimal("1.000000000000");

  /** The rounding modes of ROUND_TO, with their numeric codes. */
  enum Rounding {
    TOWARD_ZERO(1, "cuts the digits off"),
    HALF_AWAY(4, "rounds a half away from zero, as SQL does"),
    HALF_EVEN(6, "rounds a half to even, as SQL does with a double");

    private final int mode;
    private final String effect;

    Rounding(int mode, String effect) {
      this.mode = mode;
      this.effect = effect;
    }
  }

  private NumericFunctionTranslator() {}

  static Optional<PigExpression> translate(RexCall call, RexTranslator expressions) {
    String name = call.getOperator().getName();
    return Optional.ofNullable(
        switch (name) {
          case "+", "-", "*" ->
              call.operandCount() == 1 ? negate(call, expressions) : arithmetic(call, expressions);
          case "/" -> divide(call, expressions);
          case "MOD" -> remainder(call, expressions);
          case "PMOD" -> positiveRemainder(call, expressions);
          case "DIV" -> quotient(expressions.exactly().operands(call));
          case "&", "BITAND" -> lowBits(call, expressions);

          case "BROUND" ->
              roundTo(
                  expressions.exactly().operand(call, 0),
                  expressions.operand(call, 1),
                  Rounding.HALF_EVEN,
                  expressions.annotations());
          case "LOG10" -> callWithDoubles("LOG10", call, expressions);
          case "COT" ->
              PigExpression.literal(1.0)
                  .apply(Expression.Op.DIVIDE, callWithDoubles("TAN", call, expressions), DOUBLE);
          case "ATAN2" -> piggybank("ATAN2", call, expressions);
          case "ABS" -> abs(expressions.operand(call, 0));
          case "SIGN" -> sign(expressions.exactly().operand(call, 0));
          case "ROUND", "TRUNC" -> round(call, expressions);
          case "FLOOR", "CEIL" -> floorOrCeil(call, expressions);
          case "PI" -> PigExpression.literal(Math.PI);
          case "DEGREES" -> scaled(expressions.operand(call, 0), 180 / Math.PI);
          case "RADIANS" -> scaled(expressions.operand(call, 0), Math.PI / 180);
          case "SQRT",
              "CBRT",
              "EXP",
              "SIN",
              "COS",
              "TAN",
              "ASIN",
              "ACOS",
              "ATAN",
              "SINH",
              "COSH",
              "TANH" ->
              callWithDoubles(name, call, expressions);
          case "LN" -> callWithDoubles("LOG", call, expressions);
          case "LOG" ->
              call.operandCount() == 1
                  ? callWithDoubles("LOG10", call, expressions)
                  : logarithm(expressions.operand(call, 1))
                      .apply(Expression.Op.DIVIDE, logarithm(expressions.operand(call, 0)), DOUBLE);
          case "POWER" -> piggybank("POW", call, expressions);
          case "RANDOM" -> PigExpression.call("RANDOM", DOUBLE);
          default -> null;
        });
  }

  static PigExpression roundTo(
      PigExpression value, PigExpression places, Rounding rounding, ScriptAnnotations annotations) {
    if (rounding != Rounding.TOWARD_ZERO
        && places.constant() instanceof Integer count
        && !annotations.guards().needs(Guard.HALVES)) {
      PigExpression number = NumericCoercion.coerce(DOUBLE, value);
      return count == 0
          ? PigExpression.call("ROUND", LONG, number)
          : PigExpression.call("ROUND_TO", DOUBLE, number, places);
    }
    annotations.note(
        "ROUND_TO takes a double. Mode " + rounding.mode + " " + rounding.effect + ".");
    PigExpression rounded =
        PigExpression.call(
            "ROUND_TO",
            DOUBLE,
            NumericCoercion.coerce(DOUBLE, value),
            places.cast(INT),
            PigExpression.literal(rounding.mode));
    return places.nullable()
        ? PigExpression.choice(places.isNull(), PigExpression.nullOf(DOUBLE), rounded)
        : rounded;
  }

  private static PigExpression negate(RexCall call, RexTranslator expressions) {
    PigExpression operand =
        NumericCoercion.coerce(
            evaluationType(call, expressions.operands(call), expressions),
            expressions.operand(call, 0));
    return operand.type().equals(DOUBLE)
            && expressions.annotations().guards().keeps(Guard.DECIMALS) // Pig's -x would give -0.0.
        ? PigExpression.literal(0).apply(Expression.Op.SUBTRACT, operand, DOUBLE)
        : PigExpression.strict(
            new Expression.Negate(Span.NOWHERE, operand.value()), operand.type(), operand);
  }

  private static PigExpression arithmetic(RexCall call, RexTranslator expressions) {
    List<PigExpression> operands = expressions.operands(call);
    Expression.Op op = requireNonNull(OPERATORS.get(call.getOperator().getName()));
    PigType type = evaluationType(call, operands, expressions);
    if (op != Expression.Op.MULTIPLY
        && type.equals(operands.get(0).type())
        && type.equals(INT)
        && operands.get(1).constant() instanceof Integer addend) {
      return NumericCoercion.plus(operands.get(0), op == Expression.Op.ADD ? addend : -addend);
    }
    return Positions.simplified(
        NumericCoercion.binary(operands.get(0), op, operands.get(1), type, type));
  }

  /** The narrowest type in which Pig computes the same sum or product of these operands as SQL. */
  private static PigType evaluationType(
      RexCall call, List<PigExpression> operands, RexTranslator expressions) {
    PigType declared = RexTranslator.pigType(call.getType());
    PigType widest = NumericCoercion.widest(operands);
    if (!declared.equals(BIGDECIMAL)) {
      return declared;
    } else if (widest.equals(DOUBLE) && !expressions.exact()) {
      return DOUBLE;
    } else if (!expressions.keepsDecimals()) {
      return widest;
    }
    boolean fitsLong = call.getType().getScale() == 0 && call.getType().getPrecision() < 19;
    return widest.equals(INT) || (widest.equals(LONG) && fitsLong) ? LONG : BIGDECIMAL;
  }

  private static PigExpression divide(RexCall call, RexTranslator expressions) {
    PigType declared = RexTranslator.pigType(call.getType());
    if (declared.equals(BIGDECIMAL)
        && call.getOperands().stream().allMatch(NumericFunctionTranslator::isIntegerValued)) {
      // Doubles represent integers exactly, so their quotient is correct to the last digit.
      List<PigExpression> operands =
          call.getOperands().stream()
              .map(operand -> integerValuedAsDouble(operand, expressions))
              .toList();
      return NumericCoercion.binary(
          operands.get(0), Expression.Op.DIVIDE, operands.get(1), DOUBLE, DOUBLE);
    }
    PigExpression dividend = expressions.operand(call, 0);
    PigType type = declared;
    if (declared.equals(BIGDECIMAL) && !expressions.keepsDecimals()) {
      type = DOUBLE;
    } else if (declared.equals(BIGDECIMAL) && expressions.exact()) {
      expressions
          .annotations()
          .note(
              "Pig's bigdecimal quotient has few places, unless the dividend is given more first.");
      dividend =
          NumericCoercion.coerce(BIGDECIMAL, dividend)
              .apply(Expression.Op.MULTIPLY, PigExpression.literal(SCALED_ONE), type);
    } else if (declared.equals(BIGDECIMAL)) {
      expressions
          .annotations()
          .note("Pig's bigdecimal quotient has few places, so divide as doubles.");
      type = DOUBLE;
    }
    return NumericCoercion.binary(
        dividend, Expression.Op.DIVIDE, expressions.operand(call, 1), type, type);
  }

  private static boolean isIntegerValued(RexNode node) {
    if (SqlCasts.constant(node) instanceof BigDecimal constant) {
      return constant.stripTrailingZeros().scale() <= 0;
    }
    boolean staysInteger =
        node instanceof RexCall call
            && (OPERATORS.containsKey(call.getOperator().getName())
                || call.getKind() == SqlKind.CAST
                || call.getOperator().getName().equals("NULLIF"))
            && call.getOperands().stream().allMatch(NumericFunctionTranslator::isIntegerValued);
    return staysInteger
        || (SqlTypeUtil.isExactNumeric(node.getType()) && node.getType().getScale() == 0);
  }

  /**
   * Translates an expression such as {@code 100.0 * n} as a double, rather than as a bigdecimal
   * that is then cast to double.
   */
  private static PigExpression integerValuedAsDouble(RexNode node, RexTranslator expressions) {
    if (node instanceof RexCall call
        && call.operandCount() == 2
        && SqlTypeUtil.isDecimal(call.getType())
        && OPERATORS.containsKey(call.getOperator().getName())) {
      Expression.Op op = requireNonNull(OPERATORS.get(call.getOperator().getName()));
      return NumericCoercion.binary(
          integerValuedAsDouble(call.getOperands().get(0), expressions),
          op,
          integerValuedAsDouble(call.getOperands().get(1), expressions),
          DOUBLE,
          DOUBLE);
    }
    return expressions.translate(node);
  }

  private static PigExpression remainder(RexCall call, RexTranslator expressions) {
    return remainder(expressions.exactly().operands(call), expressions.annotations());
  }

  private static PigExpression remainder(
      List<PigExpression> operands, ScriptAnnotations annotations) {
    if (operands.stream().allMatch(NumericCoercion::isInteger)) {
      return operands
          .get(0)
          .apply(Expression.Op.REMAINDER, operands.get(1), NumericCoercion.widest(operands));
    }
    annotations.note(
        "Pig's % takes only integers, so subtract the whole multiples of the divisor.");
    return PigCalls.minus(
        operands.get(0),
        PigCalls.arithmetic(operands.get(1), Expression.Op.MULTIPLY, quotient(operands)));
  }

  private static PigExpression positiveRemainder(RexCall call, RexTranslator expressions) {
    PigExpression divisor = expressions.exactly().operand(call, 1);
    return remainder(
        List.of(PigCalls.plus(remainder(call, expressions), divisor), divisor),
        expressions.annotations());
  }

  /** A quotient without its fraction. */
  private static PigExpression quotient(List<PigExpression> operands) {
    PigType type = NumericCoercion.widest(operands);
    PigExpression dividend =
        type.equals(BIGDECIMAL)
            ? NumericCoercion.coerce(BIGDECIMAL, operands.get(0))
                .apply(Expression.Op.MULTIPLY, PigExpression.literal(SCALED_ONE), type)
            : operands.get(0);
    PigExpression quotient =
        NumericCoercion.binary(dividend, Expression.Op.DIVIDE, operands.get(1), type, type);
    return NumericCoercion.isInteger(quotient) ? quotient : quotient.cast(LONG);
  }

  /** Translates an AND with 1, 3, 7 and so on, which is a remainder. */
  private static @Nullable PigExpression lowBits(RexCall call, RexTranslator expressions) {
    if (!(ConstantFolder.valueOf(call.getOperands().get(1)) instanceof Number mask)
        || mask.longValue() < 0
        || !LongMath.isPowerOfTwo(
            mask.longValue() + Math.max(1, Long.lowestOneBit(mask.longValue())))) {
      return null;
    }
    expressions
        .annotations()
        .note("Pig has no bitwise operators, but the lowest bits of a number are a remainder.");
    PigExpression value = expressions.operand(call, 0);
    long lowest = Math.max(1, Long.lowestOneBit(mask.longValue()));
    PigExpression bits = modulo(value, mask.longValue() + lowest);
    return lowest == 1 ? bits : PigCalls.minus(bits, modulo(value, lowest));
  }

  private static PigExpression modulo(PigExpression value, long modulus) {
    return PigCalls.remainder(
        PigCalls.plus(PigCalls.remainder(value, modulus), PigCalls.integer(modulus)), modulus);
  }

  /** Pig's ABS fails on a null int or long. */
  private static PigExpression abs(PigExpression value) {
    PigExpression size = PigExpression.call("ABS", value.type(), value);
    return value.nullable() && NumericCoercion.isInteger(value)
        ? PigExpression.strict(
            PigExpression.choice(value.isNull(), PigExpression.nullOf(value.type()), size)
                .expression(),
            value.type(),
            value)
        : size;
  }

  private static PigExpression sign(PigExpression value) {
    PigExpression zero = PigExpression.literal(0);
    PigExpression rest =
        PigExpression.choice(
            value.compare(Expression.Op.LESS, zero), PigExpression.literal(-1), zero);
    return PigExpression.choice(
        value.compare(Expression.Op.GREATER, zero), PigExpression.literal(1), rest);
  }

  private static PigExpression round(RexCall call, RexTranslator expressions) {
    PigExpression value = expressions.exactly().operand(call, 0);
    PigExpression places =
        call.operandCount() == 1 ? PigExpression.literal(0) : expressions.operand(call, 1);
    if (NumericCoercion.isInteger(value)
        && places.constant() instanceof Integer count
        && count >= 0) {
      return value;
    }
    boolean decimal = SqlTypeUtil.isDecimal(call.getType());
    Rounding rounding =
        call.getOperator().getName().equals("TRUNC")
            ? Rounding.TOWARD_ZERO
            : decimal || call.operandCount() == 2 ? Rounding.HALF_AWAY : Rounding.HALF_EVEN;
    if (rounding == Rounding.TOWARD_ZERO
        && (decimal || !expressions.annotations().guards().keeps(Guard.DECIMALS))
        && Integer.valueOf(0).equals(places.constant())) {
      return value.cast(LONG);
    }
    Dialect dialect = expressions.annotations().dialect();
    if (dialect.has(Feature.DECLARED_SCALES)
        && places.constant() instanceof Integer count
        && count >= 4) {
      expressions
          .annotations()
          .note(dialect + " gives a quotient or an average a fixed number of places.");
    }
    PigExpression rounded = roundTo(value, places, rounding, expressions.annotations());
    return decimal && call.getType().getScale() == 0 ? rounded.cast(LONG) : rounded;
  }

  private static PigExpression floorOrCeil(RexCall call, RexTranslator expressions) {
    PigExpression value = expressions.exactly().operand(call, 0);
    if (NumericCoercion.isInteger(value)) {
      return value;
    }
    String name = call.getOperator().getName();
    PigExpression rounded = PigExpression.call(name, DOUBLE, NumericCoercion.coerce(DOUBLE, value));
    if (SqlTypeUtil.isDecimal(call.getType())) {
      return rounded.cast(LONG);
    } else if (name.equals("FLOOR") || !expressions.annotations().guards().keeps(Guard.DECIMALS)) {
      return rounded;
    }
    expressions.annotations().note("Adding 0.0 turns the -0.0 that CEIL can give into 0.0.");
    return rounded.apply(Expression.Op.ADD, PigExpression.literal(0.0), DOUBLE);
  }

  private static PigExpression scaled(PigExpression value, double factor) {
    return NumericCoercion.coerce(DOUBLE, value)
        .apply(Expression.Op.MULTIPLY, PigExpression.literal(factor), DOUBLE);
  }

  private static PigExpression logarithm(PigExpression value) {
    return PigExpression.call("LOG", DOUBLE, NumericCoercion.coerce(DOUBLE, value));
  }

  private static PigExpression piggybank(String function, RexCall call, RexTranslator expressions) {
    expressions
        .annotations()
        .define(function, FunctionSpec.of("org.apache.pig.piggybank.evaluation.math." + function));
    return callWithDoubles(function, call, expressions);
  }

  private static PigExpression callWithDoubles(
      String function, RexCall call, RexTranslator expressions) {
    return PigExpression.call(
        function,
        DOUBLE,
        expressions.operands(call).stream()
            .map(expression -> NumericCoercion.coerce(DOUBLE, expression))
            .toArray(PigExpression[]::new));
  }
}
