package dev.duroc.sql.function.date;

import static dev.duroc.sql.function.base.Overload.Trait.CONTEXTUAL;
import static dev.duroc.sql.function.base.ValueKind.DOUBLE;
import static dev.duroc.sql.function.base.ValueKind.INTERVAL;
import static dev.duroc.sql.function.base.ValueKind.NUMERIC;
import static dev.duroc.sql.function.base.ValueKind.TEXT;
import static dev.duroc.sql.function.base.ValueKind.TIMESTAMP;
import static dev.duroc.sqltext.ValueReader.MILLIS_PER_DAY;
import static dev.duroc.value.Interval.DAYS_PER_MONTH;

import dev.duroc.algebra.RoutineContext;
import dev.duroc.sql.function.base.Failures;
import dev.duroc.sql.function.base.Overload;
import dev.duroc.sql.function.cast.Casts;
import dev.duroc.sql.function.number.Arithmetic;
import dev.duroc.sqltext.TimePart;
import dev.duroc.value.Interval;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Supplier;

/** The arithmetic and the functions of intervals. */
public final class Intervals {
  private static final long SECOND = 1000;
  private static final long MINUTE = 60 * SECOND;
  private static final long HOUR = 60 * MINUTE;

  private Intervals() {}

  public static Overload.Family family() {
    Overload.Family family = new Overload.Family(Intervals.class);
    family.add("+", List.of(INTERVAL, INTERVAL), INTERVAL, "add");
    family.add("-", List.of(INTERVAL, INTERVAL), INTERVAL, "subtract");
    family.add("-", List.of(INTERVAL), INTERVAL, "negate");
    family.add("*", List.of(INTERVAL, DOUBLE), INTERVAL, "multiply");
    family.add("*", List.of(DOUBLE, INTERVAL), INTERVAL, "multiply");
    family.add("/", List.of(INTERVAL, DOUBLE), INTERVAL, "divide");
    family.add("EXTRACT", List.of(TEXT, INTERVAL), NUMERIC, "extract");
    family.add("DATE_PART", List.of(TEXT, INTERVAL), DOUBLE, "part");
    family.add("DATE_TRUNC", List.of(TEXT, INTERVAL), INTERVAL, "truncate");
    family.add("AGE", List.of(TIMESTAMP, TIMESTAMP), INTERVAL, "age");
    family.add("AGE", List.of(TIMESTAMP), INTERVAL, "age", CONTEXTUAL);
    family.add("JUSTIFY_HOURS", List.of(INTERVAL), INTERVAL, "justifyHours");
    family.add("JUSTIFY_DAYS", List.of(INTERVAL), INTERVAL, "justifyDays");
    family.add("JUSTIFY_INTERVAL", List.of(INTERVAL), INTERVAL, "justify");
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
    double millis = Arithmetic.divide((double) interval.millis(), divisor);
    return checked(
        () -> Interval.of(interval.months() / divisor, interval.days() / divisor, millis));
  }

  public static BigDecimal extract(String unit, Interval interval) {
    TimePart part = TimePart.named(unit);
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

  static BigDecimal extractFromClock(TimePart part, long millis) {
    return switch (part) {
      case HOUR -> BigDecimal.valueOf(millis / HOUR);
      case MINUTE -> BigDecimal.valueOf(millis % HOUR / MINUTE);
      case SECOND -> BigDecimal.valueOf(millis % MINUTE * 1000, 6);
      case MILLISECOND -> BigDecimal.valueOf(millis % MINUTE * 1000, 3);
      case MICROSECOND -> BigDecimal.valueOf(millis % MINUTE * 1000);
      case EPOCH -> BigDecimal.valueOf(millis, 3).setScale(6);
      default -> throw part.misplaced();
    };
  }

  public static double part(String unit, Interval interval) {
    return extract(unit, interval).doubleValue();
  }

  public static Interval truncate(String unit, Interval interval) {
    return TimePart.named(unit).truncate(interval);
  }

  /** Subtracts field by field. A month that is borrowed has the days of the earlier date's. */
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

  public static Interval age(RoutineContext context, long birth) {
    return age(Casts.toTimestamp(DateFunctions.today(context)), birth);
  }

  public static Interval justifyHours(Interval interval) {
    long millis = interval.days() * MILLIS_PER_DAY + interval.millis();
    return new Interval(
        interval.months(), Arithmetic.narrow(millis / MILLIS_PER_DAY), millis % MILLIS_PER_DAY);
  }

  public static Interval justifyDays(Interval interval) {
    long days = (long) interval.months() * DAYS_PER_MONTH + interval.days();
    return new Interval(
        Arithmetic.narrow(days / DAYS_PER_MONTH), (int) (days % DAYS_PER_MONTH), interval.millis());
  }

  public static Interval justify(Interval interval) {
    long days = interval.length() / MILLIS_PER_DAY;
    return justifyDays(
        new Interval(0, Arithmetic.narrow(days), interval.length() % MILLIS_PER_DAY));
  }

  static Interval checked(Supplier<Interval> calculation) {
    try {
      return calculation.get();
    } catch (ArithmeticException overflow) {
      throw Failures.outOfRange("an interval").toException();
    }
  }
}
