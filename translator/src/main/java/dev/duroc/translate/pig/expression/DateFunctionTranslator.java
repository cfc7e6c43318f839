package dev.duroc.translate.pig.expression;

import static dev.duroc.builtin.type.PigType.CHARARRAY;
import static dev.duroc.builtin.type.PigType.DATETIME;
import static dev.duroc.builtin.type.PigType.DOUBLE;
import static dev.duroc.builtin.type.PigType.INT;
import static dev.duroc.builtin.type.PigType.LONG;

import com.google.common.collect.ImmutableMap;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.value.Interval;
import dev.duroc.value.Timestamps;
import java.time.Duration;
import java.time.Period;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Translates functions of dates and timestamps, which are both datetimes in Pig. A date is midnight
 * at the start of its day.
 */
final class DateFunctionTranslator {
  private DateFunctionTranslator() {}

  static Optional<PigExpression> translate(RexCall call, RexTranslator expressions) {
    boolean ofDates =
        call.getOperands().stream().anyMatch(operand -> SqlTypeUtil.isDatetime(operand.getType()));
    return Optional.ofNullable(
        switch (call.getOperator().getName()) {
          case "+", "DATE_ADD" -> ofDates ? shift("AddDuration", call, expressions) : null;
          case "-", "DATE_SUB" -> ofDates ? subtract(call, expressions) : null;
          case "*", "/" -> {
            if (SqlTypeUtil.isInterval(call.getType())
                && expressions.exact()
                && !isWholeDays(call)) {
              throw RexTranslator.unsupported("computing with a multiple of an interval")
                  .toException();
            }
            yield SqlTypeUtil.isInterval(call.getType()) ? millis(call, expressions) : null;
          }
          case "DATEDIFF" ->
              days(dayOf(call, 0, expressions), dayOf(call, 1, expressions), expressions);
          case "EXTRACT", "DATE_PART" -> extract(call, expressions);
          case "DATE_TRUNC" ->
              call.operandCount() == 2 ? truncate(unit(call), expressions.operand(call, 1)) : null;
          case "CURRENT_TIMESTAMP", "LOCALTIMESTAMP", "NOW" ->
              call.operandCount() == 0 ? PigExpression.call("CurrentTime", DATETIME) : null;
          case "TIMEZONE" -> {
            if (!call.getOperands().stream().map(ConstantFolder::valueOf).anyMatch("UTC"::equals)) {
              yield null;
            }
            expressions.annotations().requireUtc();
            yield expressions.operand(
                call, SqlTypeUtil.isCharacter(call.getOperands().get(0).getType()) ? 1 : 0);
          }
          case "CURRENT_TIME", "LOCALTIME", "CURTIME" ->
              timeOf(PigExpression.call("CurrentTime", DATETIME));
          case "CURRENT_DATE", "CURDATE" ->
              startOfDay(PigExpression.call("CurrentTime", DATETIME), expressions);
          default -> null;
        });
  }

  static PigExpression startOfDay(PigExpression instant) {
    return truncate("day", instant);
  }

  /**
   * Like {@link #startOfDay(PigExpression)}, and says why the datetime is written and read again.
   */
  static PigExpression startOfDay(PigExpression instant, RexTranslator expressions) {
    expressions
        .annotations()
        .note("Writing a datetime as yyyy-MM-dd and reading it back drops its time of day.");
    return startOfDay(instant);
  }

  static PigExpression format(PigExpression instant, String pattern) {
    return PigExpression.call("ToString", CHARARRAY, instant, PigExpression.literal(pattern));
  }

  /** The time of day of an instant, as the text that holds a TIME. */
  static PigExpression timeOf(PigExpression instant) {
    return RegexFunctionTranslator.replace(format(instant, "HH:mm:ss.SSS"), "\\.?0*$", "");
  }

  /** An operand as a datetime. A time of day is put on the first day of 1970. */
  private static PigExpression instant(RexCall call, int index, RexTranslator expressions) {
    PigExpression value = expressions.operand(call, index);
    return TypeFamily.of(call.getOperands().get(index).getType()) == TypeFamily.TIME
        ? PigExpression.call(
            "ToDate", DATETIME, PigCalls.concat(PigExpression.literal("1970-01-01T"), value))
        : value;
  }

  private static PigExpression subtract(RexCall call, RexTranslator expressions) {
    if (!SqlTypeUtil.isDatetime(call.getOperands().get(1).getType())) {
      return shift("SubtractDuration", call, expressions);
    }
    expressions.annotations().ignoreTimeZone();
    return SqlTypeUtil.isInterval(call.getType())
        ? PigExpression.call(
            "MilliSecondsBetween",
            LONG,
            instant(call, 0, expressions),
            instant(call, 1, expressions))
        : days(expressions.operand(call, 0), expressions.operand(call, 1), expressions);
  }

  private static PigExpression days(
      PigExpression later, PigExpression earlier, RexTranslator expressions) {
    expressions.annotations().ignoreTimeZone();
    return PigExpression.call("DaysBetween", LONG, later, earlier);
  }

  static PigExpression dayOf(RexCall call, int index, RexTranslator expressions) {
    return isDate(call, index)
        ? expressions.operand(call, index)
        : startOfDay(expressions.operand(call, index), expressions);
  }

  /** Whether an operand is a date, which may have been widened to a timestamp. */
  static boolean isDate(RexCall call, int index) {
    RexNode operand = call.getOperands().get(index);
    while (operand.isA(SqlKind.CAST) && TypeFamily.of(operand.getType()) != TypeFamily.DATE) {
      operand = ((RexCall) operand).getOperands().get(0);
    }
    return TypeFamily.of(operand.getType()) == TypeFamily.DATE;
  }

  static PigExpression added(
      PigExpression instant, PigExpression duration, RexTranslator expressions) {
    expressions.annotations().ignoreTimeZone();
    return PigExpression.call("AddDuration", DATETIME, instant, duration);
  }

  private static PigExpression shift(String function, RexCall call, RexTranslator expressions) {
    expressions.annotations().ignoreTimeZone();
    int instantAt = SqlTypeUtil.isDatetime(call.getOperands().get(0).getType()) ? 0 : 1;
    RexNode amount = call.getOperands().get(1 - instantAt);
    PigExpression start = instant(call, instantAt, expressions);
    PigExpression duration = duration(amount, expressions);
    PigExpression shifted;
    if (duration != null) {
      shifted = PigExpression.call(function, DATETIME, start, duration);
    } else {
      PigExpression millis =
          amount instanceof RexCall product && product.getOperator().getName().matches("[*/]")
              ? millis(product, expressions)
              : expressions.exactly().translate(amount);
      Expression.Op op =
          function.equals("AddDuration") ? Expression.Op.ADD : Expression.Op.SUBTRACT;
      shifted =
          PigExpression.call(
              "ToDate",
              DATETIME,
              PigCalls.arithmetic(PigExpression.call("ToMilliSeconds", LONG, start), op, millis)
                  .cast(LONG));
    }
    return TypeFamily.of(call.getType()) == TypeFamily.TIME ? timeOf(shifted) : shifted;
  }

  /**
   * A duration in ISO 8601 notation, such as {@code P3D} or {@code PT8H}; null if the amount is not
   * a whole number of steps.
   */
  private static @Nullable PigExpression duration(RexNode amount, RexTranslator expressions) {
    if (ConstantFolder.valueOf(amount) instanceof Interval interval) {
      return PigExpression.literal(iso(interval));
    } else if (TypeFamily.of(amount.getType()).isNumber()) {
      return multiple(expressions.translate(amount), new Interval(0, 1, 0));
    } else if (TypeFamily.of(amount.getType()) == TypeFamily.TIME) {
      throw RexTranslator.unsupported("adding a time of day to a date").toException();
    }
    if (amount instanceof RexCall product && product.getOperator().getName().equals("*")) {
      int stepAt = SqlTypeUtil.isInterval(product.getOperands().get(0).getType()) ? 0 : 1;
      PigExpression count = expressions.operand(product, 1 - stepAt);
      if (ConstantFolder.valueOf(product.getOperands().get(stepAt)) instanceof Interval step
          && NumericCoercion.isInteger(count)) {
        return multiple(count, step);
      }
    }
    return null;
  }

  /** The duration of a whole number of steps. */
  static PigExpression multiple(PigExpression count, Interval step) {
    if (count.constant() instanceof Integer known) {
      return PigExpression.literal(
          iso(new Interval(step.months() * known, step.days() * known, step.micros() * known)));
    }
    List<PigExpression> parts =
        new ArrayList<>(
            List.of(PigExpression.literal(step.months() == 0 && step.days() == 0 ? "PT" : "P")));
    long seconds = step.micros() / Timestamps.MICROS_PER_SECOND;
    if (step.micros() % Timestamps.MICROS_PER_SECOND != 0
        || (seconds != 0 && (step.months() != 0 || step.days() != 0))) {
      throw RexTranslator.unsupported("adding a multiple of this interval").toException();
    }
    ImmutableMap.of("M", (long) step.months(), "D", (long) step.days(), "S", seconds)
        .forEach(
            (unit, size) -> {
              if (size != 0) {
                parts.addAll(
                    List.of(
                        PigCalls.times(count, size).cast(CHARARRAY), PigExpression.literal(unit)));
              }
            });
    return StringFunctionTranslator.concat(parts);
  }

  private static String iso(Interval interval) {
    Period date = Period.of(0, interval.months(), interval.days());
    String time = Duration.ofMillis(LiteralTranslator.millis(interval.micros())).toString();
    String days = (interval.months() % 12 == 0 ? date.normalized() : date).toString();
    return interval.micros() == 0 ? days : date.isZero() ? time : days + time.substring(1);
  }

  /** The product or the quotient of an interval and a number. */
  private static PigExpression millis(RexCall call, RexTranslator expressions) {
    List<PigExpression> operands = expressions.exactly().operands(call);
    if (call.getOperator().getName().equals("*")
        && operands.stream().allMatch(NumericCoercion::isInteger)) {
      return NumericCoercion.binary(
          operands.get(0), Expression.Op.MULTIPLY, operands.get(1), LONG, LONG);
    }
    Expression.Op op =
        call.getOperator().getName().equals("*") ? Expression.Op.MULTIPLY : Expression.Op.DIVIDE;
    return PigExpression.call(
        "ROUND",
        LONG,
        NumericCoercion.binary(operands.get(0), op, operands.get(1), DOUBLE, DOUBLE));
  }

  /** Whether a product is of whole days, so that its fields follow from its length. */
  private static boolean isWholeDays(RexCall product) {
    return product.getOperator().getName().equals("*")
        && product.getOperands().stream()
            .allMatch(
                operand ->
                    SqlTypeUtil.isIntType(SqlCasts.withoutWidening(operand).getType())
                        || (ConstantFolder.valueOf(operand) instanceof Interval step
                            && step.micros() == 0));
  }

  private static PigExpression extract(RexCall call, RexTranslator expressions) {
    String unit = unit(call);
    PigExpression value = instant(call, 1, expressions);
    if (SqlTypeUtil.isInterval(call.getOperands().get(1).getType())) {
      return switch (unit) {
        case "epoch" -> divided(value, 1000.0);
        case "day" -> divided(value, 86_400_000);
        case "hour" -> remainder(divided(value, 3_600_000), 24);
        case "minute" -> remainder(divided(value, 60_000), 60);
        case "second" -> divided(remainder(value, 60_000), 1000.0);
        default -> throw unsupportedUnit(unit);
      };
    }
    return switch (unit) {
      case "year", "month", "week", "day", "hour", "minute" ->
          PigExpression.call("Get" + StringUtils.capitalize(unit), INT, value);
      case "isoyear" -> PigExpression.call("GetWeekYear", INT, value);
      case "decade" -> divided(PigExpression.call("GetYear", INT, value), 10);
      case "century" ->
          divided(NumericCoercion.plus(PigExpression.call("GetYear", INT, value), 99), 100);
      case "milliseconds", "millisecond" -> format(value, "sSSS").cast(INT);
      case "quarter" ->
          divided(NumericCoercion.plus(PigExpression.call("GetMonth", INT, value), 2), 3);
      case "doy" -> format(value, "D").cast(INT);
      case "isodow" -> format(value, "e").cast(INT);
      case "dow" -> remainder(format(value, "e").cast(INT), 7);
      case "second" -> format(value, "s.SSS").cast(DOUBLE);
      case "epoch" -> {
        expressions.annotations().ignoreTimeZone();
        yield divided(PigExpression.call("ToMilliSeconds", LONG, value), 1000.0);
      }
      default -> throw unsupportedUnit(unit);
    };
  }

  static PigExpression truncate(String unit, PigExpression instant) {
    if (unit.equals("quarter")) {
      PigExpression before =
          divided(NumericCoercion.plus(PigExpression.call("GetMonth", INT, instant), -1), 3);
      PigExpression month =
          NumericCoercion.plus(
              before.apply(Expression.Op.MULTIPLY, PigExpression.literal(3), INT), 1);
      return PigExpression.call(
          "ToDate",
          DATETIME,
          StringFunctionTranslator.concat(List.of(format(instant, "yyyy-"), month.cast(CHARARRAY))),
          PigExpression.literal("yyyy-M"));
    }
    String kept =
        switch (unit) {
          case "year" -> "yyyy-01-01";
          case "month" -> "yyyy-MM-01";
          case "week" -> "xxxx-ww";
          case "day" -> "yyyy-MM-dd";
          case "hour" -> "yyyy-MM-dd HH:00:00";
          case "minute" -> "yyyy-MM-dd HH:mm:00";
          case "second" -> "yyyy-MM-dd HH:mm:ss";
          default -> throw unsupportedUnit(unit);
        };
    return unit.equals("week")
        ? PigExpression.call("ToDate", DATETIME, format(instant, kept), PigExpression.literal(kept))
        : PigExpression.call("ToDate", DATETIME, format(instant, kept));
  }

  private static PigExpression divided(PigExpression value, Number divisor) {
    return value.apply(
        Expression.Op.DIVIDE,
        PigExpression.literal(divisor),
        divisor instanceof Double ? DOUBLE : value.type());
  }

  private static PigExpression remainder(PigExpression value, int divisor) {
    return value.apply(Expression.Op.REMAINDER, PigExpression.literal(divisor), value.type());
  }

  private static String unit(RexCall call) {
    return RexTranslator.constant(call, 0, String.class).toLowerCase(Locale.ROOT);
  }

  private static DurocException unsupportedUnit(String unit) {
    return RexTranslator.unsupported("the unit `" + unit + "`").toException();
  }
}
