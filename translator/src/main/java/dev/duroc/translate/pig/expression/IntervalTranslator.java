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
import static dev.duroc.translate.pig.expression.PigCalls.replace;
import static dev.duroc.translate.pig.expression.PigCalls.sprintf;
import static dev.duroc.translate.pig.expression.PigCalls.strictIn;
import static dev.duroc.translate.pig.expression.PigCalls.text;
import static dev.duroc.translate.pig.expression.PigCalls.times;

import dev.duroc.builtin.type.PigType;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.value.Interval;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Translates intervals, which are held as milliseconds. An AGE has months too, so it is taken apart
 * where it is used, and is held as its text if it goes straight to the result.
 */
public final class IntervalTranslator {
  private static final long DAY = 86_400_000;

  /** The complete months of an AGE, and the milliseconds that remain. */
  private record Age(PigExpression months, PigExpression rest) {}

  private IntervalTranslator() {}

  /** The text of an interval, as SQL prints the difference of two timestamps. */
  public static PigExpression toText(PigExpression interval, ScriptAnnotations annotations) {
    if (interval.type().equals(PigType.CHARARRAY)) {
      return interval;
    }
    annotations.note(
        "Pig has no intervals, so write the milliseconds as days and a time. Every 24 hours count as a day.");
    PigExpression millis =
        NumericCoercion.isInteger(interval)
            ? interval.cast(PigType.LONG)
            : PigExpression.call(
                "ROUND", PigType.LONG, NumericCoercion.coerce(PigType.DOUBLE, interval));
    return format(sprintf("%d days ", divided(millis, DAY)), millis, annotations);
  }

  /**
   * The text of a difference of two timestamps that is only shown, if it may be taken to be whole
   * days.
   */
  public static Optional<PigExpression> asDays(RexNode value, RexTranslator expressions) {
    if (!(value instanceof RexCall call)
        || !call.getOperator().getName().equals("-")
        || !SqlTypeUtil.isInterval(call.getType())
        || !call.getOperands().stream()
            .allMatch(side -> TypeFamily.of(side.getType()) == TypeFamily.TIMESTAMP)
        || expressions.annotations().guards().needs(Guard.PARTS_OF_DAYS)) {
      return Optional.empty();
    }
    expressions.annotations().ignoreTimeZone();
    PigExpression days =
        PigExpression.call(
            "DaysBetween",
            PigType.LONG,
            expressions.operand(call, 0),
            expressions.operand(call, 1));
    return Optional.of(concat(days.cast(PigType.CHARARRAY), text(" days")));
  }

  static Optional<PigExpression> translate(RexCall call, RexTranslator expressions) {
    String name = call.getOperator().getName();
    if (name.equals("AGE") && !expressions.exact()) {
      Age age = age(call, expressions);
      expressions
          .annotations()
          .note("Pig has no intervals, so write the years, months and days as text.");
      PigExpression date =
          sprintf(
              "%d years %d mons %d days ",
              divided(age.months(), 12), remainder(age.months(), 12), divided(age.rest(), DAY));
      return Optional.of(format(date, age.rest(), expressions.annotations()));
    } else if (name.matches("EXTRACT|DATE_PART") && isAge(call.getOperands().get(1))) {
      return Optional.of(fieldOfAge(call, expressions));
    } else if (call.isA(SqlKind.BINARY_COMPARISON)
        && call.getOperands().stream().anyMatch(IntervalTranslator::isAge)) {
      List<PigExpression> lengths =
          call.getOperands().stream().map(side -> length(side, expressions)).toList();
      RexCall ofLengths =
          call.clone(
              call.getType(),
              List.of(
                  new RexInputRef(0, call.getOperands().get(0).getType()),
                  new RexInputRef(1, call.getOperands().get(1).getType())));
      return PredicateTranslator.translate(
          ofLengths, new RexTranslator(lengths::get, expressions.annotations()));
    } else if (name.equals("AGE")
        || call.getOperands().stream().anyMatch(IntervalTranslator::isAge)) {
      throw RexTranslator.unsupported("this use of AGE")
          .because("Pig has no intervals of months")
          .fix("take its years or months with EXTRACT")
          .toException();
    }
    return Optional.empty();
  }

  private static boolean isAge(RexNode node) {
    return node instanceof RexCall call && call.getOperator().getName().equals("AGE");
  }

  private static PigExpression format(
      PigExpression date, PigExpression millis, ScriptAnnotations annotations) {
    annotations.ignoreTimeZone();
    PigExpression negative = compare(millis, Expression.Op.LESS, 0);
    PigExpression size = choose(negative, minus(integer(0), millis), millis);
    PigExpression time =
        DateFunctionTranslator.format(
            PigExpression.call("ToDate", PigType.DATETIME, size), "HH:mm:ss.SSS");
    PigExpression whole = concat(date, choose(negative, text("-"), text("")), time);
    return strictIn(
        replace(
            replace(whole, "\\b0 \\w+ |(?<=(?<![-\\d])1 [a-z]{3,4})s|\\.?0*$", ""),
            " -?00:00:00$",
            ""),
        millis);
  }

  private static PigExpression fieldOfAge(RexCall call, RexTranslator expressions) {
    String unit = RexTranslator.constant(call, 0, String.class).toLowerCase(Locale.ROOT);
    RexCall ends = (RexCall) call.getOperands().get(1);
    return switch (unit) {
      case "year" ->
          CalendarFunctionTranslator.between(
              new Interval(12, 0, 0),
              later(ends, expressions),
              earlier(ends, expressions),
              expressions);
      case "month" -> remainder(age(ends, expressions).months(), 12);
      case "day" -> divided(age(ends, expressions).rest(), DAY);
      default -> throw RexTranslator.unsupported("the unit `" + unit + "` of an AGE").toException();
    };
  }

  /** The milliseconds by which intervals are compared, in which a month has 30 days. */
  private static PigExpression length(RexNode interval, RexTranslator expressions) {
    if (ConstantFolder.valueOf(interval) instanceof Interval constant) {
      return integer(LiteralTranslator.millis(constant.length()));
    } else if (!isAge(interval)) {
      return expressions.translate(interval);
    }
    Age age = age((RexCall) interval, expressions);
    return plus(times(age.months(), Interval.DAYS_PER_MONTH * DAY), age.rest());
  }

  /** An incomplete month is as long as that of the earlier date. */
  private static Age age(RexCall call, RexTranslator expressions) {
    PigExpression later = later(call, expressions);
    PigExpression earlier = earlier(call, expressions);
    PigExpression months =
        CalendarFunctionTranslator.between(new Interval(1, 0, 0), later, earlier, expressions);
    PigExpression first =
        DateFunctionTranslator.truncate(
            "month", choose(later.compare(Expression.Op.LESS, earlier), later, earlier));
    PigExpression month =
        PigExpression.call(
            "MilliSecondsBetween",
            PigType.LONG,
            DateFunctionTranslator.added(first, text("P1M"), expressions),
            first);
    PigExpression borrowed =
        arithmetic(
            minus(CalendarFunctionTranslator.calendarMonths(later, earlier), months),
            Expression.Op.MULTIPLY,
            month);
    PigExpression rest =
        plus(
            minus(
                CalendarFunctionTranslator.sinceFirst(later),
                CalendarFunctionTranslator.sinceFirst(earlier)),
            borrowed);
    return new Age(months, strictIn(rest, later, earlier));
  }

  private static PigExpression later(RexCall age, RexTranslator expressions) {
    return age.operandCount() == 1
        ? DateFunctionTranslator.startOfDay(PigExpression.call("CurrentTime", PigType.DATETIME))
        : expressions.operand(age, 0);
  }

  private static PigExpression earlier(RexCall age, RexTranslator expressions) {
    return expressions.operand(age, age.operandCount() - 1);
  }
}
