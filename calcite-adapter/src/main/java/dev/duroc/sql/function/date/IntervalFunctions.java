package dev.duroc.sql.function.date;

import static dev.duroc.sql.function.base.Overload.Trait.CONTEXTUAL;
import static dev.duroc.sql.function.base.TypeFamily.DOUBLE;
import static dev.duroc.sql.function.base.TypeFamily.INTERVAL;
import static dev.duroc.sql.function.base.TypeFamily.NUMERIC;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static dev.duroc.sql.function.base.TypeFamily.TIMESTAMP;
import static dev.duroc.sqltype.SqlValueParser.MILLIS_PER_DAY;
import static dev.duroc.value.Interval.DAYS_PER_MONTH;

import dev.duroc.algebra.FunctionContext;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sql.function.number.ArithmeticOperators;
import dev.duroc.sqltype.DateTimeField;
import dev.duroc.value.Interval;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Supplier;

/** Interval arithmetic and functions. */
public final class IntervalFunctions {
  private static final long SECOND = 1000;
  private static final long MINUTE = 60 * SECOND;
  private static final long HOUR = 60 * MINUTE;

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
    family.overloads("EXTRACT").implementedBy("extract", List.of(TEXT, INTERVAL), NUMERIC);
    family.overloads("DATE_PART").implementedBy("part", List.of(TEXT, INTERVAL), DOUBLE);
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
    double millis = ArithmeticOperators.divide((double) interval.millis(), divisor);
    return checked(
        () -> Interval.of(interval.months() / divisor, interval.days() / divisor, millis));
  }

  public static BigDecimal extract(String unit, Interval interval) {
    DateTimeField part = DateTimeField.named(unit);
    return switch (part) {
      case MILLENNIUM, CENTURY, DECADE, YEAR ->
          BigDecimal.valueOf(interval.months() / part.times(1).months());
      case QUARTER -> BigDecimal.valueOf(interval.months() % 12 / 3 + 1L);
      case MONTH -> BigDecimal.valueOf(interval.months() % 12);
      case DAY -> BigDecimal.valueOf(interval.days());
      case EPOCH -> {
        // Here, unlike in comparisons, a whole year has 365.25 days.
        long extraHours = interval.months() / 12 * 126L;
        yield extractFromClock(part, interval.length() + extraHours * HOUR);
      }
      default -> extractFromClock(part, interval.millis());
    };
  }

  static BigDecimal extractFromClock(DateTimeField part, long millis) {
    return switch (part) {
      case HOUR -> BigDecimal.valueOf(millis / HOUR);
      case MINUTE -> BigDecimal.valueOf(millis % HOUR / MINUTE);
      case SECOND -> BigDecimal.valueOf(millis % MINUTE * 1000, 6);
      case MILLISECOND -> BigDecimal.valueOf(millis % MINUTE * 1000, 3);
      case MICROSECOND -> BigDecimal.valueOf(millis % MINUTE * 1000);
      case EPOCH -> BigDecimal.valueOf(millis, 3).setScale(6);
      default -> throw part.invalidUnit();
    };
  }

  public static double part(String unit, Interval interval) {
    return extract(unit, interval).doubleValue();
  }

  public static Interval truncate(String unit, Interval interval) {
    return DateTimeField.named(unit).truncate(interval);
  }

  /** Subtracts field by field. A borrowed month has as many days as the earlier date's month. */
  public static Interval age(long later, long earlier) {
    if (later < earlier) {
      return age(/* later= */ earlier, /* earlier= */ later).negated();
    }
    LocalDate to = DateFunctions.dateOf(later);
    LocalDate from = DateFunctions.dateOf(earlier);
    long millis = Math.floorMod(later, MILLIS_PER_DAY) - Math.floorMod(earlier, MILLIS_PER_DAY);
    int days = to.getDayOfMonth() - from.getDayOfMonth() - (millis < 0 ? 1 : 0);
    int months = (to.getYear() - from.getYear()) * 12 + to.getMonthValue() - from.getMonthValue();
    return new Interval(
        days < 0 ? months - 1 : months,
        days < 0 ? days + from.lengthOfMonth() : days,
        Math.floorMod(millis, MILLIS_PER_DAY));
  }

  public static Interval age(FunctionContext context, long birth) {
    return age(SqlCasts.toTimestamp(DateFunctions.today(context)), birth);
  }

  public static Interval justifyHours(Interval interval) {
    long millis = interval.days() * MILLIS_PER_DAY + interval.millis();
    return new Interval(
        interval.months(),
        ArithmeticOperators.narrow(millis / MILLIS_PER_DAY),
        millis % MILLIS_PER_DAY);
  }

  public static Interval justifyDays(Interval interval) {
    long days = (long) interval.months() * DAYS_PER_MONTH + interval.days();
    return new Interval(
        ArithmeticOperators.narrow(days / DAYS_PER_MONTH),
        (int) (days % DAYS_PER_MONTH),
        interval.millis());
  }

  public static Interval justify(Interval interval) {
    long days = interval.length() / MILLIS_PER_DAY;
    return justifyDays(
        new Interval(0, ArithmeticOperators.narrow(days), interval.length() % MILLIS_PER_DAY));
  }

  static Interval checked(Supplier<Interval> calculation) {
    try {
      return calculation.get();
    } catch (ArithmeticException overflow) {
      throw FunctionErrors.outOfRange("an interval").toException();
    }
  }
}
