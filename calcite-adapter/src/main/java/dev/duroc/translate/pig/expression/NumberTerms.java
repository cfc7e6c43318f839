package dev.duroc.translate.pig.expression;

import static dev.duroc.builtin.type.PigType.BIGDECIMAL;
import static dev.duroc.builtin.type.PigType.DOUBLE;
import static dev.duroc.builtin.type.PigType.INT;
import static dev.duroc.builtin.type.PigType.LONG;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import dev.duroc.builtin.type.PigType;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.sql.function.cast.Casts;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Arithmetic and the functions of numbers. */
final class NumberTerms {
  private static final ImmutableMap<String, Expression.Op> OPERATORS =
      ImmutableMap.of(
          "+", Expression.Op.ADD, "-", Expression.Op.SUBTRACT, "*", Expression.Op.MULTIPLY);

  /** A one that adds places to what it multiplies. */
  private static final BigDecimal LONG_ONE = new BigDecimal("1.000000000000");

  /** The ways in which ROUND_TO can round, with the numbers that it knows them by. */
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

  private NumberTerms() {}

  static Optional<Term> translate(RexCall call, Terms terms) {
    String name = call.getOperator().getName();
    return Optional.ofNullable(
        switch (name) {
          case "+", "-", "*" ->
              call.operandCount() == 1 ? negate(call, terms) : arithmetic(call, terms);
          case "/" -> divide(call, terms);
          case "MOD" -> remainder(call, terms);
          case "ABS" -> abs(terms.operand(call, 0));
          case "SIGN" -> sign(terms.exactly().operand(call, 0));
          case "ROUND", "TRUNC" -> round(call, terms);
          case "FLOOR", "CEIL" -> floorOrCeil(call, terms);
          case "PI" -> Term.literal(Math.PI);
          case "DEGREES" -> scaled(terms.operand(call, 0), 180 / Math.PI);
          case "RADIANS" -> scaled(terms.operand(call, 0), Math.PI / 180);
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
              ofDoubles(name, call, terms);
          case "LN" -> ofDoubles("LOG", call, terms);
          case "LOG" ->
              call.operandCount() == 1
                  ? ofDoubles("LOG10", call, terms)
                  : logarithm(terms.operand(call, 1))
                      .apply(Expression.Op.DIVIDE, logarithm(terms.operand(call, 0)), DOUBLE);
          case "POWER" -> power(call, terms);
          case "RANDOM" -> Term.call("RANDOM", DOUBLE);
          default -> null;
        });
  }

  static Term roundTo(Term value, Term places, Rounding rounding, Remarks remarks) {
    remarks.note("ROUND_TO takes a double. Mode " + rounding.mode + " " + rounding.effect + ".");
    Term rounded =
        Term.call(
            "ROUND_TO",
            DOUBLE,
            Numbers.as(DOUBLE, value),
            places.cast(INT),
            Term.literal(rounding.mode));
    return places.nullable() ? Term.choice(places.isNull(), Term.nullOf(DOUBLE), rounded) : rounded;
  }

  private static Term negate(RexCall call, Terms terms) {
    Term operand = Numbers.as(within(call, terms.operands(call), terms), terms.operand(call, 0));
    return operand.type().equals(DOUBLE)
        // Pig's -x would give -0.0.
        ? Term.literal(0).apply(Expression.Op.SUBTRACT, operand, DOUBLE)
        : Term.strict(
            new Expression.Negate(Span.NOWHERE, operand.value()), operand.type(), operand);
  }

  private static Term arithmetic(RexCall call, Terms terms) {
    List<Term> operands = terms.operands(call);
    Expression.Op op = requireNonNull(OPERATORS.get(call.getOperator().getName()));
    PigType type = within(call, operands, terms);
    if (op != Expression.Op.MULTIPLY
        && type.equals(operands.get(0).type())
        && type.equals(INT)
        && operands.get(1).constant() instanceof Integer addend) {
      return Numbers.plus(operands.get(0), op == Expression.Op.ADD ? addend : -addend);
    }
    return Numbers.operate(operands.get(0), op, operands.get(1), type, type);
  }

  /** The narrowest type in which Pig gives SQL's sum or product of these operands. */
  private static PigType within(RexCall call, List<Term> operands, Terms terms) {
    PigType declared = Terms.pigType(call.getType());
    PigType widest = Numbers.widest(operands);
    if (!declared.equals(BIGDECIMAL)) {
      return declared;
    } else if (widest.equals(DOUBLE) && !terms.exact()) {
      return DOUBLE;
    }
    boolean fitsLong = call.getType().getScale() == 0 && call.getType().getPrecision() < 19;
    return widest.equals(INT) || (widest.equals(LONG) && fitsLong) ? LONG : BIGDECIMAL;
  }

  private static Term divide(RexCall call, Terms terms) {
    PigType declared = Terms.pigType(call.getType());
    if (declared.equals(BIGDECIMAL)
        && call.getOperands().stream().allMatch(NumberTerms::isWholeValued)) {
      // Doubles hold whole numbers exactly, and then their quotient is right to the last digit.
      List<Term> operands =
          call.getOperands().stream().map(operand -> wholeValued(operand, terms)).toList();
      return Numbers.operate(
          operands.get(0), Expression.Op.DIVIDE, operands.get(1), DOUBLE, DOUBLE);
    }
    Term dividend = terms.operand(call, 0);
    PigType type = declared;
    if (declared.equals(BIGDECIMAL) && terms.exact()) {
      terms
          .remarks()
          .note(
              "Pig's bigdecimal quotient has few places, unless the dividend is given more first.");
      dividend =
          Numbers.as(BIGDECIMAL, dividend)
              .apply(Expression.Op.MULTIPLY, Term.literal(LONG_ONE), type);
    } else if (declared.equals(BIGDECIMAL)) {
      terms.remarks().note("Pig's bigdecimal quotient has few places, so divide as doubles.");
      type = DOUBLE;
    }
    return Numbers.operate(dividend, Expression.Op.DIVIDE, terms.operand(call, 1), type, type);
  }

  private static boolean isWholeValued(RexNode node) {
    if (Casts.constant(node) instanceof BigDecimal constant) {
      return constant.stripTrailingZeros().scale() <= 0;
    }
    boolean keepsWhole =
        node instanceof RexCall call
            && (OPERATORS.containsKey(call.getOperator().getName())
                || call.getKind() == SqlKind.CAST
                || call.getOperator().getName().equals("NULLIF"))
            && call.getOperands().stream().allMatch(NumberTerms::isWholeValued);
    return keepsWhole
        || (SqlTypeUtil.isExactNumeric(node.getType()) && node.getType().getScale() == 0);
  }

  /** {@code 100.0 * n} as a double, and not as a bigdecimal that is then cast to one. */
  private static Term wholeValued(RexNode node, Terms terms) {
    if (node instanceof RexCall call
        && call.operandCount() == 2
        && SqlTypeUtil.isDecimal(call.getType())
        && OPERATORS.containsKey(call.getOperator().getName())) {
      Expression.Op op = requireNonNull(OPERATORS.get(call.getOperator().getName()));
      return Numbers.operate(
          wholeValued(call.getOperands().get(0), terms),
          op,
          wholeValued(call.getOperands().get(1), terms),
          DOUBLE,
          DOUBLE);
    }
    return terms.translate(node);
  }

  private static Term remainder(RexCall call, Terms terms) {
    List<Term> operands = terms.exactly().operands(call);
    if (!operands.stream().allMatch(Numbers::isWhole)) {
      throw Terms.refusal("a remainder of fractions")
          .because("Pig's % takes whole numbers")
          .toException();
    }
    return operands
        .get(0)
        .apply(Expression.Op.REMAINDER, operands.get(1), Numbers.widest(operands));
  }

  /** Pig's ABS fails on a null int or long. */
  private static Term abs(Term value) {
    Term size = Term.call("ABS", value.type(), value);
    return value.nullable() && Numbers.isWhole(value)
        ? Term.strict(
            Term.choice(value.isNull(), Term.nullOf(value.type()), size).expression(),
            value.type(),
            value)
        : size;
  }

  private static Term sign(Term value) {
    Term zero = Term.literal(0);
    Term rest = Term.choice(value.compare(Expression.Op.LESS, zero), Term.literal(-1), zero);
    return Term.choice(value.compare(Expression.Op.GREATER, zero), Term.literal(1), rest);
  }

  private static Term round(RexCall call, Terms terms) {
    Term value = terms.exactly().operand(call, 0);
    Term places = call.operandCount() == 1 ? Term.literal(0) : terms.operand(call, 1);
    if (Numbers.isWhole(value) && places.constant() instanceof Integer count && count >= 0) {
      return value;
    }
    boolean decimal = SqlTypeUtil.isDecimal(call.getType());
    Rounding rounding =
        call.getOperator().getName().equals("TRUNC")
            ? Rounding.TOWARD_ZERO
            : decimal || call.operandCount() == 2 ? Rounding.HALF_AWAY : Rounding.HALF_EVEN;
    Term rounded = roundTo(value, places, rounding, terms.remarks());
    return decimal && call.getType().getScale() == 0 ? rounded.cast(LONG) : rounded;
  }

  private static Term floorOrCeil(RexCall call, Terms terms) {
    Term value = terms.exactly().operand(call, 0);
    if (Numbers.isWhole(value)) {
      return value;
    }
    String name = call.getOperator().getName();
    Term whole = Term.call(name, DOUBLE, Numbers.as(DOUBLE, value));
    if (SqlTypeUtil.isDecimal(call.getType())) {
      return whole.cast(LONG);
    } else if (name.equals("FLOOR")) {
      return whole;
    }
    terms.remarks().note("Adding 0.0 turns the -0.0 that CEIL can give into 0.0.");
    return whole.apply(Expression.Op.ADD, Term.literal(0.0), DOUBLE);
  }

  private static Term scaled(Term value, double factor) {
    return Numbers.as(DOUBLE, value).apply(Expression.Op.MULTIPLY, Term.literal(factor), DOUBLE);
  }

  private static Term logarithm(Term value) {
    return Term.call("LOG", DOUBLE, Numbers.as(DOUBLE, value));
  }

  private static Term power(RexCall call, Terms terms) {
    terms.remarks().define("POW", FunctionSpec.of("org.apache.pig.piggybank.evaluation.math.POW"));
    return ofDoubles("POW", call, terms);
  }

  private static Term ofDoubles(String function, RexCall call, Terms terms) {
    return Term.call(
        function,
        DOUBLE,
        terms.operands(call).stream().map(term -> Numbers.as(DOUBLE, term)).toArray(Term[]::new));
  }
}
