package dev.duroc.translate.pig.expression;

import static dev.duroc.translate.pig.expression.PigCalls.arithmetic;
import static dev.duroc.translate.pig.expression.PigCalls.choose;
import static dev.duroc.translate.pig.expression.PigCalls.compare;
import static dev.duroc.translate.pig.expression.PigCalls.concat;
import static dev.duroc.translate.pig.expression.PigCalls.divided;
import static dev.duroc.translate.pig.expression.PigCalls.integer;
import static dev.duroc.translate.pig.expression.PigCalls.minus;
import static dev.duroc.translate.pig.expression.PigCalls.plus;
import static dev.duroc.translate.pig.expression.PigCalls.remainder;
import static dev.duroc.translate.pig.expression.PigCalls.sprintf;
import static dev.duroc.translate.pig.expression.PigCalls.strictIn;
import static dev.duroc.translate.pig.expression.PigCalls.text;
import static dev.duroc.translate.pig.expression.PigCalls.times;

import dev.duroc.builtin.type.PigType;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.sql.function.date.CalendarFunctions;
import dev.duroc.sqltype.DateTimeField;
import dev.duroc.value.Interval;
import dev.duroc.value.Timestamps;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.ChronoField;
import java.time.temporal.WeekFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Translates the functions that count in months and years, or name the days of the calendar. */
final class CalendarFunctionTranslator {
  /** More than any day and time of a month, written as the digits ddHHmmssSSS. */
  private static final long MONTH_AS_DIGITS = 100_000_000_000L;

  private CalendarFunctionTranslator() {}

  static Optional<PigExpression> translate(RexCall call, RexTranslator expressions) {
    return Optional.ofNullable(
        switch (call.getOperator().getName()) {
          case "MONTHNAME" -> DateFunctionTranslator.format(expressions.operand(call, 0), "MMMM");
          case "DAYNAME" -> DateFunctionTranslator.format(expressions.operand(call, 0), "EEEE");
          case "WEEKDAY" -> NumericCoercion.plus(weekday(expressions.operand(call, 0)), -1);
          case "WEEK" ->
              DateTemplateTranslator.field(
                  WeekFields.of(DayOfWeek.SUNDAY, 7).weekOfYear(), expressions.operand(call, 0));
          case "MAKE_DATE" -> made("%d-%d-%d", "y-M-d", expressions.operands(call));
          case "MAKE_TIMESTAMP" -> {
            List<PigExpression> parts = new ArrayList<>(expressions.operands(call));
            parts.add(NumericCoercion.coerce(PigType.DOUBLE, parts.remove(5)));
            yield made("%d-%d-%d %d:%d:%.3f", "y-M-d H:m:s.SSS", parts);
          }
          case "LAST_DAY" ->
              DateFunctionTranslator.added(
                  DateFunctionTranslator.truncate("month", expressions.operand(call, 0)),
                  text("P1M-1D"),
                  expressions);
          case "NEXT_DAY" -> nextDay(call, expressions);
          case "ADD_MONTHS" -> addMonths(call, expressions);
          case "MONTHS_BETWEEN" -> monthsBetween(call, expressions);
          case "TRUNC" ->
              SqlTypeUtil.isDatetime(call.getType()) ? truncate(call, expressions) : null;
          case "TIMESTAMPADD" ->
              DateFunctionTranslator.added(
                  expressions.operand(call, 2),
                  DateFunctionTranslator.multiple(expressions.operand(call, 1), unit(call)),
                  expressions);
          case "TIMESTAMPDIFF" ->
              between(
                  unit(call),
                  expressions.operand(call, 2),
                  expressions.operand(call, 1),
                  expressions);
          default -> null;
        });
  }

  /** The number of complete units from one instant to another. */
  static PigExpression between(
      Interval unit, PigExpression later, PigExpression earlier, RexTranslator expressions) {
    if (unit.months() == 12 && !expressions.annotations().guards().needs(Guard.LEAP_DAYS)) {
      return PigExpression.call("YearsBetween", PigType.LONG, later, earlier);
    } else if (unit.months() == 1 && !expressions.annotations().guards().needs(Guard.MONTH_ENDS)) {
      return PigExpression.call("MonthsBetween", PigType.LONG, later, earlier);
    }
    expressions.annotations().ignoreTimeZone();
    if (unit.months() == 12) {
      expressions
          .annotations()
          .note(
              "Written as numbers, two timestamps are 10^10 apart for each whole year between them.");
      return divided(
          minus(digits(later, "yyyyMMddHHmmss"), digits(earlier, "yyyyMMddHHmmss")),
          10_000_000_000L);
    } else if (unit.months() != 0) {
      expressions
          .annotations()
          .note(
              "A month is complete when the day and the time come round again, which MonthsBetween rounds at a month's end.");
      PigExpression rest = minus(digits(later, "ddHHmmssSSS"), digits(earlier, "ddHHmmssSSS"));
      return divided(
          plus(times(calendarMonths(later, earlier), MONTH_AS_DIGITS), rest),
          MONTH_AS_DIGITS * unit.months());
    }
    for (String name : List.of("Week", "Day", "Hour", "Minute", "Second")) {
      if (DateTimeField.named(name.toLowerCase(Locale.ROOT)).times(1).length() == unit.length()) {
        return PigExpression.call(name + "sBetween", PigType.LONG, later, earlier);
      }
    }
    PigExpression millis = PigExpression.call("MilliSecondsBetween", PigType.LONG, later, earlier);
    return unit.length() == 1
        ? times(millis, Timestamps.MICROS_PER_MILLI)
        : divided(millis, LiteralTranslator.millis(unit.length()));
  }

  /** The difference between two months, whatever their days. */
  static PigExpression calendarMonths(PigExpression later, PigExpression earlier) {
    return plus(
        times(difference("GetYear", later, earlier), 12), difference("GetMonth", later, earlier));
  }

  private static PigExpression difference(
      String function, PigExpression later, PigExpression earlier) {
    return minus(
        PigExpression.call(function, PigType.INT, later),
        PigExpression.call(function, PigType.INT, earlier));
  }

  private static PigExpression digits(PigExpression instant, String pattern) {
    return DateFunctionTranslator.format(instant, pattern).cast(PigType.LONG);
  }

  private static Interval unit(RexCall call) {
    return DateTimeField.named(RexTranslator.constant(call, 0, String.class)).times(1);
  }

  private static PigExpression weekday(PigExpression instant) {
    return DateTemplateTranslator.field(ChronoField.DAY_OF_WEEK, instant);
  }

  private static PigExpression made(String format, String pattern, List<PigExpression> parts) {
    return PigExpression.call(
        "ToDate",
        PigType.DATETIME,
        sprintf(format, parts.toArray(PigExpression[]::new)),
        text(pattern));
  }

  private static PigExpression nextDay(RexCall call, RexTranslator expressions) {
    int wanted =
        LocalDate.ofEpochDay(
                CalendarFunctions.nextDay(0, RexTranslator.constant(call, 1, String.class)))
            .getDayOfWeek()
            .getValue();
    PigExpression day = DateFunctionTranslator.dayOf(call, 0, expressions);
    PigExpression days =
        NumericCoercion.plus(remainder(minus(integer(wanted + 6), weekday(day)), 7), 1);
    return DateFunctionTranslator.added(
        day, DateFunctionTranslator.multiple(days, new Interval(0, 1, 0)), expressions);
  }

  private static PigExpression addMonths(RexCall call, RexTranslator expressions) {

    PigExpression day = DateFunctionTranslator.dayOf(call, 0, expressions);
    PigExpression count = expressions.operand(call, 1);
    PigExpression months = DateFunctionTranslator.multiple(count, new Interval(1, 0, 0));
    if (!expressions.annotations().guards().needs(Guard.MONTH_ENDS)) {
      return DateFunctionTranslator.added(day, months, expressions);
    }
    expressions
        .annotations()
        .note("ADD_MONTHS takes the last day of a month to the last day of another.");
    PigExpression fromNext =
        DateFunctionTranslator.added(
            DateFunctionTranslator.added(day, text("P1D"), expressions),
            concat(months, text("-1D")),
            expressions);
    return strictIn(
        choose(
            isLastDay(day, expressions),
            fromNext,
            DateFunctionTranslator.added(day, months, expressions)),
        day,
        count);
  }

  private static PigExpression isLastDay(PigExpression day, RexTranslator expressions) {
    PigExpression next = DateFunctionTranslator.added(day, text("P1D"), expressions);
    return compare(PigExpression.call("GetDay", PigType.INT, next), Expression.Op.EQUAL, 1);
  }

  private static PigExpression monthsBetween(RexCall call, RexTranslator expressions) {
    expressions
        .annotations()
        .note(
            "Pig's MonthsBetween has no fraction. In SQL it is the days that differ, out of 31, unless both are their month's last.");
    PigExpression later = expressions.operand(call, 0);
    PigExpression earlier = expressions.operand(call, 1);
    PigExpression days = difference("GetDay", later, earlier);
    PigExpression whole = isLastDay(later, expressions).and(isLastDay(earlier, expressions));
    if (!DateFunctionTranslator.isDate(call, 0) || !DateFunctionTranslator.isDate(call, 1)) {
      whole = compare(days, Expression.Op.EQUAL, 0).or(whole);
      days =
          arithmetic(
              minus(sinceFirst(later), sinceFirst(earlier)),
              Expression.Op.DIVIDE,
              PigExpression.literal(86_400_000.0));
    }
    PigExpression fraction =
        choose(
            whole,
            PigExpression.literal(0.0),
            arithmetic(days, Expression.Op.DIVIDE, PigExpression.literal(31.0)));
    return strictIn(
        PigExpression.call(
            "ROUND_TO", PigType.DOUBLE, plus(calendarMonths(later, earlier), fraction), integer(8)),
        later,
        earlier);
  }

  /** The milliseconds since the start of an instant's month. */
  static PigExpression sinceFirst(PigExpression instant) {
    return PigExpression.call(
        "MilliSecondsBetween",
        PigType.LONG,
        instant,
        DateFunctionTranslator.truncate("month", instant));
  }

  private static PigExpression truncate(RexCall call, RexTranslator expressions) {
    String unit = RexTranslator.constant(call, 1, String.class).toLowerCase(Locale.ROOT);
    return DateFunctionTranslator.truncate(
        switch (unit) {
          case "yyyy", "yy" -> "year";
          case "q" -> "quarter";
          case "mm", "mon" -> "month";
          case "hour", "minute", "second" -> "day";
          default -> unit;
        },
        expressions.operand(call, 0));
  }
}
