package dev.duroc.translate.pig.expression;

import com.google.common.collect.ImmutableSet;
import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.algebra.RexTrees;
import dev.duroc.builtin.type.PigType;
import dev.duroc.dialect.Dialect;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.value.Interval;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Translates the calls for which a course would write something quite unlike their exact form,
 * where the guard that calls for the exact form is left out.
 */
final class PlainFormTranslator {
  /**
   * The patterns with which Oracle drops the 0 of {@code 0.5}, and SQLite writes 2 as {@code 2.0}.
   */
  private static final String LEADING_ZERO = "^(-?)0\\.";

  private static final String NO_POINT = "^(-?\\d+)$";

  private static final String STARTS_WITH_YEAR = "^\\d{4}";

  /** The patterns with which MySQL and SQLite find the number at the start of a text. */
  private static final ImmutableSet<String> LEADING_NUMBERS =
      ImmutableSet.of("^\\s*([-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?)", "^\\s*([-+]?\\d+)");

  /** The pattern after which Oracle puts a currency symbol. */
  private static final String BEFORE_DIGITS = "^( *-?)";

  private PlainFormTranslator() {}

  static Optional<PigExpression> translate(RexCall call, RexTranslator expressions) {
    return Optional.ofNullable(
        switch (call.getOperator().getName()) {
          case "DATE_TRUNC" -> now(call, expressions);
          case "TRUNC", "FLOOR" ->
              call.operandCount() == 1 ? wholeMonths(call.getOperands().get(0), expressions) : null;
          case "+" -> call.operandCount() == 2 ? otherDay(call, expressions) : null;
          case "CASE" -> choice(call, expressions);
          case "LENGTH" -> untrimmedLength(call, expressions);
          case "MONTHS_BETWEEN" -> months(call, expressions);
          case "CAST" -> numberText(call, /* hasPoint= */ false, expressions);
          case "REGEXP_REPLACE" ->
              BEFORE_DIGITS.equals(SqlCasts.constant(call.getOperands().get(1)))
                  ? dollars(call, expressions)
                  : SqlCasts.constant(call.getOperands().get(1)) instanceof String pattern
                          && (pattern.equals(LEADING_ZERO) || pattern.equals(NO_POINT))
                          && !expressions.annotations().dialect().isDefault()
                      ? numberText(call.getOperands().get(0), pattern.equals(NO_POINT), expressions)
                      : null;
          default -> null;
        });
  }

  /** The CASEs with which dialects define their functions and coercions. */
  private static @Nullable PigExpression choice(RexCall choice, RexTranslator expressions) {
    if (isAccounting(choice) && omits(Guard.AMOUNTS, expressions)) {
      return expressions.operand(choice, 2);
    } else if (isPaddingUnlessNegative(choice) && omits(Guard.LONG_PADDING, expressions)) {
      return expressions.operand(choice, 1);
    }
    return fromMatch(choice)
        .map(expressions::translate)
        .or(() -> lenientNumber(choice, expressions))
        .orElseGet(() -> lenientDate(choice, expressions));
  }

  /** Whether a CASE is {@code CASE WHEN n >= 0 THEN REPEAT(s, n) END}, or that of LPAD or RPAD. */
  private static boolean isPaddingUnlessNegative(RexCall choice) {
    return choice.operandCount() == 3
        && choice.getOperands().get(0) instanceof RexCall test
        && test.isA(SqlKind.GREATER_THAN_OR_EQUAL)
        && SqlCasts.constant(test.getOperands().get(1)) instanceof Number zero
        && zero.doubleValue() == 0
        && RexUtil.removeCast(choice.getOperands().get(1)) instanceof RexCall padding
        && padding.getOperator().getName().matches("[LR]PAD|REPEAT")
        && RexUtil.removeCast(padding.getOperands().get(1))
            .equals(RexUtil.removeCast(test.getOperands().get(0)))
        && !(SqlCasts.constant(padding.getOperands().get(1)) instanceof Number count
            && count.doubleValue() < 0)
        && RexUtil.isNullLiteral(choice.getOperands().get(2), true);
  }

  /** Text as a number, in a dialect that reads the digits at its start and gives 0 for none. */
  private static Optional<PigExpression> lenientNumber(RexCall choice, RexTranslator expressions) {
    RexCall orZero = callOf(choice.getOperands().get(1), "COALESCE");
    RexCall cast = orZero == null ? null : callOf(orZero.getOperands().get(0), "TRY_CAST");
    RexCall digits = cast == null ? null : callOf(cast.getOperands().get(0), "REGEXP_EXTRACT");
    return digits != null
            && choice.operandCount() == 3
            && SqlCasts.constant(digits.getOperands().get(1)) instanceof String pattern
            && LEADING_NUMBERS.contains(pattern)
            && ConstantFolder.valueOf(digits.getOperands().get(0)) == null
            && omits(Guard.MALFORMED_NUMBERS, expressions)
        ? Optional.of(expressions.operand(digits, 0).cast(RexTranslator.pigType(choice.getType())))
        : Optional.empty();
  }

  /** SQL Server's LEN, which does not count the spaces at the end. */
  private static @Nullable PigExpression untrimmedLength(
      RexCall length, RexTranslator expressions) {
    RexCall trimmed = callOf(length.getOperands().get(0), "RTRIM");
    return trimmed != null
            && trimmed.equals(length.getOperands().get(0))
            && trimmed.operandCount() == 1
            && expressions.annotations().dialect() == Dialect.SQLSERVER
            && omits(Guard.TRAILING_SPACES, expressions)
        ? PigCalls.size(expressions.operand(trimmed, 0))
        : null;
  }

  /** The current time, which some dialects cut to the second. */
  private static @Nullable PigExpression now(RexCall call, RexTranslator expressions) {
    return "second".equals(SqlCasts.constant(call.getOperands().get(0)))
            && callOf(call.getOperands().get(1), "LOCALTIMESTAMP") != null
            && omits(Guard.CLOCK, expressions)
        ? expressions.operand(call, 1)
        : null;
  }

  /**
   * Oracle's ADD_MONTHS, LAST_DAY or NEXT_DAY, which keep the time of day, and so are planned as
   * {@code x + DATEDIFF(day, x) * INTERVAL '1 day'}.
   */
  private static @Nullable PigExpression otherDay(RexCall sum, RexTranslator expressions) {
    RexNode start = sum.getOperands().get(0);
    RexCall product = callOf(sum.getOperands().get(1), "*");
    RexCall days = product == null ? null : callOf(product.getOperands().get(0), "DATEDIFF");
    if (product == null
        || days == null
        || !(SqlCasts.constant(product.getOperands().get(1)) instanceof Interval step
            && step.months() == 0
            && step.days() == 1
            && step.micros() == 0)
        || !RexUtil.removeCast(days.getOperands().get(1)).equals(RexUtil.removeCast(start))) {
      return null;
    }
    RexNode day = days.getOperands().get(0);
    RexCall later = callOf(day, "ADD_MONTHS");
    if (later != null
        && RexUtil.removeCast(later.getOperands().get(0)).equals(RexUtil.removeCast(start))
        && SqlCasts.constant(later.getOperands().get(1)) instanceof Number months
        && omits(Guard.MONTH_ENDS, expressions)) {
      return PigExpression.call(
          months.intValue() < 0 ? "SubtractDuration" : "AddDuration",
          PigType.DATETIME,
          expressions.translate(start),
          PigExpression.literal("P" + Math.abs(months.intValue()) + "M"));
    }
    return omits(Guard.TIME_OF_DAY, expressions) ? expressions.translate(day) : null;
  }

  /**
   * Text as a date in a dialect that gives NULL if it is none: {@code CASE WHEN x RLIKE ... THEN
   * TRY_CAST(x)}.
   */
  private static @Nullable PigExpression lenientDate(RexCall choice, RexTranslator expressions) {
    if (choice.operandCount() != 3
        || !(choice.getOperands().get(1) instanceof RexCall cast)
        || !cast.getOperator().getName().equals("TRY_CAST")
        || !SqlTypeUtil.isTimestamp(cast.getType())
        || !RexUtil.isNullLiteral(choice.getOperands().get(2), true)
        || !hasArgument(choice.getOperands().get(0), STARTS_WITH_YEAR)) {
      return null;
    } else if (SqlCasts.constant(cast.getOperands().get(0)) instanceof String text
        && text.matches("(?s)\\d{4}(\\d{4}|[/.]\\d+[/.]).*")) {
      throw RexTranslator.unsupported("a date in this form")
          .fix("write it as `2024-01-31`")
          .toException();
    }
    return omits(Guard.MALFORMED_DATES, expressions)
        ? PigExpression.call("ToDate", PigType.DATETIME, expressions.operand(cast, 0))
        : null;
  }

  /**
   * The branch that is always taken of a CASE with which a dialect counts a negative start from the
   * end, if that start is at or after a match. Either is NULL if the start is.
   */
  private static Optional<RexNode> fromMatch(RexCall choice) {
    if (!(choice.getOperands().get(0) instanceof RexCall test)
        || !test.isA(SqlKind.BINARY_COMPARISON)
        || !(SqlCasts.constant(test.getOperands().get(1)) instanceof Number zero
            && zero.doubleValue() == 0)) {
      return Optional.empty();
    }
    RexNode start = RexUtil.removeCast(test.getOperands().get(0));
    RexNode otherwise = Util.last(choice.getOperands());
    RexCall tail = callOf(choice.getOperands().get(1), "SUBSTRING");
    boolean after =
        start instanceof RexCall sum
            && sum.getOperator().getName().equals("+")
            && callOf(sum.getOperands().get(0), "STRPOS") != null
            && SqlCasts.constant(Util.last(sum.getOperands())) instanceof Number skipped
            && skipped.doubleValue() > 0;
    if (!after && callOf(start, "STRPOS") == null) {
      return Optional.empty();
    } else if (test.isA(SqlKind.LESS_THAN)) {
      return Optional.of(otherwise)
          .filter(value -> choice.operandCount() == 3 && RexUtil.removeCast(value).equals(start));
    }
    return Optional.<RexNode>ofNullable(tail)
        .filter(
            unused ->
                test.isA(SqlKind.GREATER_THAN_OR_EQUAL)
                    || (after && test.isA(SqlKind.GREATER_THAN)))
        .filter(
            value ->
                choice.operandCount() == 5
                    && RexTrees.contains(value, start::equals)
                    && RexTrees.contains(choice.getOperands().get(2), start::equals))
        .filter(
            unused ->
                RexUtil.isNullLiteral(otherwise, true)
                    || (callOf(otherwise, "RIGHT") != null
                        && RexTrees.contains(otherwise, start::equals)))
        .filter(
            unused ->
                choice.getOperands().get(2) instanceof RexCall second
                    && RexTrees.contains(second, part -> callOf(part, "LENGTH") != null))
        .map(unused -> choice.getOperands().get(1));
  }

  /** Whether a CASE puts a negative amount in parentheses, as SQL Server's currency format does. */
  private static boolean isAccounting(RexCall choice) {
    return choice.operandCount() == 3
        && choice.getOperands().get(0).isA(SqlKind.LESS_THAN)
        && hasArgument(choice.getOperands().get(1), "($");
  }

  /** Oracle's TO_CHAR with a dollar sign, which comes first if the template pads nothing. */
  private static @Nullable PigExpression dollars(RexCall replace, RexTranslator expressions) {
    RexCall digits = callOf(replace.getOperands().get(0), "TO_CHAR");
    if (digits == null
        || digits.operandCount() != 2
        || !"\\1$".equals(SqlCasts.constant(replace.getOperands().get(2)))
        || !omits(Guard.AMOUNTS, expressions)) {
      return null;
    }
    PigExpression text = expressions.translate(digits);
    return String.valueOf(SqlCasts.constant(digits.getOperands().get(1))).matches("(?i)FM.*")
        ? PigExpression.call("CONCAT", PigType.CHARARRAY, PigExpression.literal("$"), text)
        : PigCalls.replace(text, "(?<![^ ])(?=\\d)", "\\$");
  }

  /** The whole part of MONTHS_BETWEEN, or of a twelfth of it. */
  private static @Nullable PigExpression wholeMonths(RexNode value, RexTranslator expressions) {
    RexCall quotient = callOf(value, "/");
    boolean years =
        quotient != null
            && SqlCasts.constant(quotient.getOperands().get(1)) instanceof Number divisor
            && divisor.doubleValue() == 12;
    RexCall months =
        callOf(quotient != null && years ? quotient.getOperands().get(0) : value, "MONTHS_BETWEEN");
    return months != null && omits(Guard.MONTH_ENDS, expressions)
        ? PigExpression.call(
            years ? "YearsBetween" : "MonthsBetween",
            PigType.LONG,
            expressions.operand(months, 0),
            expressions.operand(months, 1))
        : null;
  }

  private static @Nullable PigExpression months(RexCall call, RexTranslator expressions) {
    if (!omits(Guard.MONTH_ENDS, expressions)) {
      return null;
    }
    expressions
        .annotations()
        .note("MONTHS_BETWEEN counts the months, and the days that differ as parts of 31.");
    PigExpression later = expressions.operand(call, 0);
    PigExpression earlier = expressions.operand(call, 1);
    Function<String, PigExpression> difference =
        part ->
            PigCalls.minus(
                PigExpression.call(part, PigType.INT, later),
                PigExpression.call(part, PigType.INT, earlier));
    return PigCalls.plus(
        PigCalls.plus(
            PigCalls.times(difference.apply("GetYear"), 12), difference.apply("GetMonth")),
        PigCalls.arithmetic(
            difference.apply("GetDay"), Expression.Op.DIVIDE, PigExpression.literal(31.0)));
  }

  /**
   * A cast to text of a number that has no fixed scale.
   *
   * @param hasPoint whether a whole number is written as Pig writes it, as in {@code 2.0}
   */
  private static @Nullable PigExpression numberText(
      RexNode node, boolean hasPoint, RexTranslator expressions) {
    if (!(node instanceof RexCall cast)
        || !cast.isA(SqlKind.CAST)
        || !SqlTypeUtil.isCharacter(cast.getType())) {
      return null;
    }
    RexNode operand = cast.getOperands().get(0);
    RelDataType type = operand.getType();
    boolean unscaled =
        SqlTypeUtil.isApproximateNumeric(type) || DurocTypeSystem.isUnconstrained(type);
    if (!unscaled
        || cast.getType().getPrecision() >= 0
        || expressions.annotations().guards().keeps(Guard.DECIMALS)
        || !omits(Guard.NUMBER_TEXT, expressions)) {
      return null;
    }
    PigExpression number = expressions.translate(operand);
    PigExpression text = number.cast(PigType.CHARARRAY);
    if (hasPoint || NumericCoercion.isInteger(number) || omits(Guard.WHOLE_NUMBERS, expressions)) {
      return text;
    }
    expressions.annotations().note("Pig writes a whole double as 2.0, so drop the .0.");
    return PigCalls.replace(text, "\\.0$", "");
  }

  private static boolean hasArgument(RexNode expression, String text) {
    return RexTrees.contains(
        expression,
        part ->
            part instanceof RexCall call
                && call.getOperands().stream()
                    .anyMatch(operand -> text.equals(SqlCasts.constant(operand))));
  }

  private static @Nullable RexCall callOf(RexNode node, String function) {
    return RexUtil.removeCast(node) instanceof RexCall call
            && call.getOperator().getName().equals(function)
        ? call
        : null;
  }

  private static boolean omits(Guard guard, RexTranslator expressions) {
    return !expressions.annotations().guards().needs(guard);
  }
}
