package dev.duroc.translate.pig.expression;

import static dev.duroc.builtin.type.PigType.CHARARRAY;
import static dev.duroc.builtin.type.PigType.DATETIME;
import static dev.duroc.builtin.type.PigType.DOUBLE;
import static dev.duroc.builtin.type.PigType.INT;
import static dev.duroc.builtin.type.PigType.LONG;

import dev.duroc.diagnostic.DurocException;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.value.Interval;
import java.time.Duration;
import java.time.Period;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.commons.lang3.StringUtils;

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
            if (SqlTypeUtil.isInterval(call.getType())) {
              throw RexTranslator.unsupported("a multiple of an interval").toException();
            }
            yield null;
          }
          case "DATEDIFF" ->
              days(dayOf(call, 0, expressions), dayOf(call, 1, expressions), expressions);
          case "EXTRACT", "DATE_PART" -> extract(call, expressions);
          case "DATE_TRUNC" ->
              call.operandCount() == 2 ? truncate(unit(call), expressions.operand(call, 1)) : null;
          case "CURRENT_TIMESTAMP", "LOCALTIMESTAMP" ->
              call.operandCount() == 0 ? PigExpression.call("CurrentTime", DATETIME) : null;
          case "CURRENT_DATE" -> startOfDay(PigExpression.call("CurrentTime", DATETIME));
          default -> null;
        });
  }

  static PigExpression startOfDay(PigExpression instant) {
    return truncate("day", instant);
  }

  static PigExpression format(PigExpression instant, String pattern) {
    return PigExpression.call("ToString", CHARARRAY, instant, PigExpression.literal(pattern));
  }

  private static PigExpression subtract(RexCall call, RexTranslator expressions) {
    if (!SqlTypeUtil.isDatetime(call.getOperands().get(1).getType())) {
      return shift("SubtractDuration", call, expressions);
    }
    expressions.annotations().ignoreTimeZone();
    return SqlTypeUtil.isInterval(call.getType())
        ? PigExpression.call(
            "MilliSecondsBetween", LONG, expressions.operand(call, 0), expressions.operand(call, 1))
        : days(expressions.operand(call, 0), expressions.operand(call, 1), expressions);
  }

  private static PigExpression days(
      PigExpression later, PigExpression earlier, RexTranslator expressions) {
    expressions.annotations().ignoreTimeZone();
    return PigExpression.call("DaysBetween", LONG, later, earlier);
  }

  private static PigExpression dayOf(RexCall call, int index, RexTranslator expressions) {
    boolean date =
        RexUtil.removeCast(call.getOperands().get(index)).getType().getSqlTypeName()
            == SqlTypeName.DATE;
    return date ? expressions.operand(call, index) : startOfDay(expressions.operand(call, index));
  }

  private static PigExpression shift(String function, RexCall call, RexTranslator expressions) {
    expressions.annotations().ignoreTimeZone();
    int instantAt = SqlTypeUtil.isDatetime(call.getOperands().get(0).getType()) ? 0 : 1;
    return PigExpression.call(
        function,
        DATETIME,
        expressions.operand(call, instantAt),
        duration(call.getOperands().get(1 - instantAt), expressions));
  }

  /** A duration in ISO 8601 notation, such as {@code P3D} or {@code PT8H}. */
  private static PigExpression duration(RexNode amount, RexTranslator expressions) {
    TypeFamily kind = TypeFamily.of(amount.getType());
    Object constant = SqlCasts.constant(amount);
    if (constant instanceof Number days) {
      return PigExpression.literal("P" + days + "D");
    } else if (constant instanceof Interval interval) {
      Period date = Period.of(0, interval.months(), interval.days()).normalized();
      String time = Duration.ofMillis(LiteralTranslator.millis(interval.micros())).toString();
      return PigExpression.literal(
          interval.micros() == 0
              ? date.toString()
              : date.isZero() ? time : date + time.substring(1));
    }
    if (!kind.isNumber()) {
      throw RexTranslator.unsupported("adding an interval that is not a constant").toException();
    }
    return StringFunctionTranslator.concat(
        List.of(
            PigExpression.literal("P"),
            expressions.translate(amount).cast(CHARARRAY),
            PigExpression.literal("D")));
  }

  private static PigExpression extract(RexCall call, RexTranslator expressions) {
    String unit = unit(call);
    PigExpression value = expressions.operand(call, 1);
    if (SqlTypeUtil.isInterval(call.getOperands().get(1).getType())) {
      return switch (unit) {
        case "epoch" -> divided(value, 1000.0);
        case "day" -> divided(value, 86_400_000);
        case "hour" -> remainder(divided(value, 3_600_000), 24);
        case "minute" -> remainder(divided(value, 60_000), 60);
        default -> throw unsupportedUnit(unit);
      };
    }
    return switch (unit) {
      case "year", "month", "week", "day", "hour", "minute" ->
          PigExpression.call("Get" + StringUtils.capitalize(unit), INT, value);
      case "isoyear" -> PigExpression.call("GetWeekYear", INT, value);
      case "decade" -> divided(PigExpression.call("GetYear", INT, value), 10);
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
