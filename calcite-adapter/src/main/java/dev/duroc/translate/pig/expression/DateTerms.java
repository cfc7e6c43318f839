package dev.duroc.translate.pig.expression;

import static dev.duroc.builtin.type.PigType.CHARARRAY;
import static dev.duroc.builtin.type.PigType.DATETIME;
import static dev.duroc.builtin.type.PigType.DOUBLE;
import static dev.duroc.builtin.type.PigType.INT;
import static dev.duroc.builtin.type.PigType.LONG;

import dev.duroc.diagnostic.DurocException;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.sql.function.base.ValueKind;
import dev.duroc.sql.function.cast.Casts;
import dev.duroc.sql.function.cast.Offsets;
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

/** Dates and timestamps, which are both datetimes in Pig. A date is its day's first moment. */
final class DateTerms {
  private DateTerms() {}

  static Optional<Term> translate(RexCall call, Terms terms) {
    boolean ofDates =
        call.getOperands().stream().anyMatch(operand -> SqlTypeUtil.isDatetime(operand.getType()));
    return Optional.ofNullable(
        switch (call.getOperator().getName()) {
          case "+", "DATE_ADD" -> ofDates ? shift("AddDuration", call, terms) : null;
          case "-", "DATE_SUB" -> ofDates ? subtract(call, terms) : null;
          case "*", "/" -> {
            if (SqlTypeUtil.isInterval(call.getType())) {
              throw Terms.refusal("a multiple of an interval").toException();
            }
            yield null;
          }
          case "DATEDIFF" -> days(dayOf(call, 0, terms), dayOf(call, 1, terms), terms);
          case "EXTRACT", "DATE_PART" -> extract(call, terms);
          case "DATE_TRUNC" -> truncate(unit(call), terms.operand(call, 1));
          case "CURRENT_TIMESTAMP" -> Term.call("CurrentTime", DATETIME);
          case "CURRENT_DATE" -> startOfDay(Term.call("CurrentTime", DATETIME));
          case Offsets.DROP ->
              PatternTerms.replace(
                  terms.operand(call, 0), "(?<=:[0-9.]{2,12}) ?(Z|[-+][0-9:]+)$", "");
          case Offsets.APPLY -> inUtc(terms.operand(call, 0), terms);
          default -> null;
        });
  }

  static Term startOfDay(Term instant) {
    return truncate("day", instant);
  }

  static Term format(Term instant, String pattern) {
    return Term.call("ToString", CHARARRAY, instant, Term.literal(pattern));
  }

  /** A datetime keeps the offset of its text, unless it is made from milliseconds. */
  private static Term inUtc(Term text, Terms terms) {
    terms.remarks().ignoreTimeZone();
    Term instant = Term.call("ToMilliSeconds", LONG, Term.call("ToDate", DATETIME, text));
    return Term.call("ToString", CHARARRAY, Term.call("ToDate", DATETIME, instant));
  }

  private static Term subtract(RexCall call, Terms terms) {
    if (!SqlTypeUtil.isDatetime(call.getOperands().get(1).getType())) {
      return shift("SubtractDuration", call, terms);
    }
    terms.remarks().ignoreTimeZone();
    return SqlTypeUtil.isInterval(call.getType())
        ? Term.call("MilliSecondsBetween", LONG, terms.operand(call, 0), terms.operand(call, 1))
        : days(terms.operand(call, 0), terms.operand(call, 1), terms);
  }

  private static Term days(Term later, Term earlier, Terms terms) {
    terms.remarks().ignoreTimeZone();
    return Term.call("DaysBetween", LONG, later, earlier);
  }

  private static Term dayOf(RexCall call, int index, Terms terms) {
    boolean date =
        RexUtil.removeCast(call.getOperands().get(index)).getType().getSqlTypeName()
            == SqlTypeName.DATE;
    return date ? terms.operand(call, index) : startOfDay(terms.operand(call, index));
  }

  private static Term shift(String function, RexCall call, Terms terms) {
    terms.remarks().ignoreTimeZone();
    int instantAt = SqlTypeUtil.isDatetime(call.getOperands().get(0).getType()) ? 0 : 1;
    return Term.call(
        function,
        DATETIME,
        terms.operand(call, instantAt),
        duration(call.getOperands().get(1 - instantAt), terms));
  }

  /** An amount of time in ISO 8601's notation, such as {@code P3D} or {@code PT8H}. */
  private static Term duration(RexNode amount, Terms terms) {
    ValueKind kind = ValueKind.of(amount.getType());
    Object constant = Casts.constant(amount);
    if (constant instanceof Number days) {
      return Term.literal("P" + days + "D");
    } else if (constant instanceof Interval interval) {
      Period date = Period.of(0, interval.months(), interval.days()).normalized();
      String time = Duration.ofMillis(interval.millis()).toString();
      return Term.literal(
          interval.millis() == 0
              ? date.toString()
              : date.isZero() ? time : date + time.substring(1));
    }
    if (!kind.isNumber()) {
      throw Terms.refusal("adding an interval that is not a constant").toException();
    }
    return TextTerms.concat(
        List.of(Term.literal("P"), terms.translate(amount).cast(CHARARRAY), Term.literal("D")));
  }

  private static Term extract(RexCall call, Terms terms) {
    String unit = unit(call);
    Term value = terms.operand(call, 1);
    if (SqlTypeUtil.isInterval(call.getOperands().get(1).getType())) {
      return switch (unit) {
        case "epoch" -> divided(value, 1000.0);
        case "day" -> divided(value, 86_400_000);
        case "hour" -> remainder(divided(value, 3_600_000), 24);
        case "minute" -> remainder(divided(value, 60_000), 60);
        default -> throw refuse(unit);
      };
    }
    return switch (unit) {
      case "year", "month", "week", "day", "hour", "minute" ->
          Term.call("Get" + StringUtils.capitalize(unit), INT, value);
      case "isoyear" -> Term.call("GetWeekYear", INT, value);
      case "decade" -> divided(Term.call("GetYear", INT, value), 10);
      case "quarter" -> divided(Numbers.plus(Term.call("GetMonth", INT, value), 2), 3);
      case "doy" -> format(value, "D").cast(INT);
      case "isodow" -> format(value, "e").cast(INT);
      case "dow" -> remainder(format(value, "e").cast(INT), 7);
      case "second" -> format(value, "s.SSS").cast(DOUBLE);
      case "epoch" -> {
        terms.remarks().ignoreTimeZone();
        yield divided(Term.call("ToMilliSeconds", LONG, value), 1000.0);
      }
      default -> throw refuse(unit);
    };
  }

  static Term truncate(String unit, Term instant) {
    if (unit.equals("quarter")) {
      Term before = divided(Numbers.plus(Term.call("GetMonth", INT, instant), -1), 3);
      Term month = Numbers.plus(before.apply(Expression.Op.MULTIPLY, Term.literal(3), INT), 1);
      return Term.call(
          "ToDate",
          DATETIME,
          TextTerms.concat(List.of(format(instant, "yyyy-"), month.cast(CHARARRAY))),
          Term.literal("yyyy-M"));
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
          default -> throw refuse(unit);
        };
    return unit.equals("week")
        ? Term.call("ToDate", DATETIME, format(instant, kept), Term.literal(kept))
        : Term.call("ToDate", DATETIME, format(instant, kept));
  }

  private static Term divided(Term value, Number divisor) {
    return value.apply(
        Expression.Op.DIVIDE,
        Term.literal(divisor),
        divisor instanceof Double ? DOUBLE : value.type());
  }

  private static Term remainder(Term value, int divisor) {
    return value.apply(Expression.Op.REMAINDER, Term.literal(divisor), value.type());
  }

  private static String unit(RexCall call) {
    return Terms.constant(call, 0, String.class).toLowerCase(Locale.ROOT);
  }

  private static DurocException refuse(String unit) {
    return Terms.refusal("the unit `" + unit + "`").toException();
  }
}
