package dev.duroc.sql.function.date;

import static dev.duroc.sql.function.base.Overload.Trait.CONTEXTUAL;
import static dev.duroc.sql.function.base.TypeFamily.DOUBLE;
import static dev.duroc.sql.function.base.TypeFamily.INTERVAL;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static dev.duroc.sql.function.base.TypeFamily.TIMESTAMP;
import static dev.duroc.value.Interval.DAYS_PER_MONTH;
import static dev.duroc.value.Timestamps.MICROS_PER_DAY;

import dev.duroc.algebra.FunctionContext;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sql.function.number.ArithmeticOperators;
import dev.duroc.sqltype.DateTimeField;
import dev.duroc.value.Interval;
import dev.duroc.value.Timestamps;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Supplier;

/** Interval arithmetic and functions. */
public final class IntervalFunctions {
  private IntervalFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(IntervalFunctions.class, FunctionCategory.DATES);
    family.overloads("+").implementedBy("add", List.of(INTERVAL, INTERVAL), INTERVAL);
    family
        .overloads("-")
        .implementedBy("subtract", List.of(INTERVAL, INTERVAL), INTERVAL)
        .implementedBy("negate", List.of(INTERVAL), INTERVAL);
    family
        .overloads("*")
        .implementedBy("multiply", List.of(INTERVAL, DOUBLE), INTERVAL)
        .implementedBy("multiply", List.of(DOUBLE, INTERVAL), INTERVAL);
    family.overloads("/").implementedBy("divide", List.of(INTERVAL, DOUBLE), INTERVAL);
    family.overloads("DATE_TRUNC").implementedBy("truncate", List.of(TEXT, INTERVAL), INTERVAL);
    family
        .function("AGE(later, earlier)", "The years, months and days between two dates.")
        .implementedBy("age", List.of(TIMESTAMP, TIMESTAMP), INTERVAL)
        .implementedBy("age", List.of(TIMESTAMP), INTERVAL, CONTEXTUAL)
        .example("AGE(DATE '2024-03-05', DATE '2022-01-01')", "2 years 2 mons 4 days");
    family
        .function("JUSTIFY_HOURS(interval)", "The interval with each 24 hours as a day.")
        .implementedBy("justifyHours", List.of(INTERVAL), INTERVAL)
        .example("JUSTIFY_HOURS(INTERVAL '27 hours')", "1 day 03:00:00");
    family
        .function("JUSTIFY_DAYS(interval)", "The interval with each 30 days as a month.")
        .implementedBy("justifyDays", List.of(INTERVAL), INTERVAL)
        .example("JUSTIFY_DAYS(INTERVAL '35 days')", "1 mon 5 days");
    family
        .function(
            "JUSTIFY_INTERVAL(interval)",
            "The interval with each 24 hours as a day, and each 30 days as a month.")
        .implementedBy("justify", List.of(INTERVAL), INTERVAL)
        .example("JUSTIFY_INTERVAL(INTERVAL '35 days 27 hours')", "1 mon 6 days 03:00:00");
    return family;
  }

  public static Interval add(Interval left, Interval right) {
    return checked(() -> left.plus(right));
  }

  public static Interval subtract(Interval left, Interval right) {
    return add(left, negate(right));
  }

  public static Interval negate(Interval interval) {
    return checked(interval::negated);
  }

  public static Interval multiply(Interval interval, double factor) {
    return checked(() -> interval.times(factor));
  }

  public static Interval multiply(double factor, Interval interval) {
    return multiply(interval, factor);
  }

  public static Interval divide(Interval interval, double divisor) {
    double micros = ArithmeticOperators.divide((double) interval.micros(), divisor);
    return checked(
        () -> Interval.of(interval.months() / divisor, interval.days() / divisor, micros));
  }

  public static Interval truncate(String unit, Interval interval) {
    return DateTimeField.named(unit).truncate(interval);
  }

  public static Interval age(long later, long earlier) {
    return later < earlier
        ? subtractFields(/* later= */ earlier, /* earlier= */ later).negated()
        : subtractFields(later, earlier);
  }

  public static Interval age(FunctionContext context, long birth) {
    return age(Timestamps.ofDate(ClockFunctions.today(context)), birth);
  }

  /** Subtracts field by field. A borrowed month has as many days as the earlier date's month. */
  static Interval subtractFields(long later, long earlier) {
    LocalDate to = Timestamps.toLocalDate(Timestamps.finiteFor("AGE", later));
    LocalDate from = Timestamps.toLocalDate(Timestamps.finiteFor("AGE", earlier));
    long micros = Timestamps.timeOfDay(later) - Timestamps.timeOfDay(earlier);
    int days = to.getDayOfMonth() - from.getDayOfMonth() - (micros < 0 ? 1 : 0);
    int months = (to.getYear() - from.getYear()) * 12 + to.getMonthValue() - from.getMonthValue();
    return new Interval(
        days < 0 ? months - 1 : months,
        days < 0 ? days + from.lengthOfMonth() : days,
        Math.floorMod(micros, MICROS_PER_DAY));
  }

  public static Interval justifyHours(Interval interval) {
    Interval rest = new Interval(0, interval.days(), interval.micros());
    long days = daysTowardsZero(rest);
    return new Interval(
        interval.months(), ArithmeticOperators.narrow(days), microsAfter(days, rest));
  }

  public static Interval justifyDays(Interval interval) {
    long days = (long) interval.months() * DAYS_PER_MONTH + interval.days();
    return new Interval(
        ArithmeticOperators.narrow(days / DAYS_PER_MONTH),
        (int) (days % DAYS_PER_MONTH),
        interval.micros());
  }

  public static Interval justify(Interval interval) {
    long days = daysTowardsZero(interval);
    return new Interval(
        ArithmeticOperators.narrow(days / DAYS_PER_MONTH),
        (int) (days % DAYS_PER_MONTH),
        microsAfter(days, interval));
  }

  private static long daysTowardsZero(Interval interval) {
    long days = interval.wholeDays();
    return days < 0 && interval.microsOfDay() > 0 ? days + 1 : days;
  }

  private static long microsAfter(long days, Interval interval) {
    return (interval.wholeDays() - days) * MICROS_PER_DAY + interval.microsOfDay();
  }

  static Interval checked(Supplier<Interval> calculation) {
    try {
      return calculation.get();
    } catch (ArithmeticException overflow) {
      throw FunctionErrors.outOfRange("an interval").toException();
    }
  }
}
