package dev.duroc.sql.function.date;

import static dev.duroc.sql.function.base.Overload.Trait.ACCEPTS_NULLS;
import static dev.duroc.sql.function.base.Overload.Trait.COERCES_TEXT;
import static dev.duroc.sql.function.base.Overload.Trait.MAY_BE_NULL;
import static dev.duroc.sql.function.base.TypeFamily.BIGINT;
import static dev.duroc.sql.function.base.TypeFamily.BOOLEAN;
import static dev.duroc.sql.function.base.TypeFamily.DATE;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.INTERVAL;
import static dev.duroc.sql.function.base.TypeFamily.TIME;
import static dev.duroc.sql.function.base.TypeFamily.TIMESTAMP;
import static dev.duroc.sql.function.base.TypeFamily.TIMESTAMPTZ;
import static dev.duroc.value.Timestamps.MICROS_PER_DAY;

import com.google.common.math.LongMath;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sql.function.number.ArithmeticOperators;
import dev.duroc.value.Interval;
import dev.duroc.value.Timestamps;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Addition and subtraction of dates and times. A date plus an interval is a timestamp. */
public final class DateArithmetic {
  private DateArithmetic() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(DateArithmetic.class, FunctionCategory.DATES);
    family
        .overloads("-")
        .implementedBy("difference", List.of(DATE, DATE), INTEGER)
        .implementedBy("difference", List.of(TIMESTAMP, TIMESTAMP), INTERVAL)
        .implementedBy("difference", List.of(TIMESTAMPTZ, TIMESTAMPTZ), INTERVAL)
        .implementedBy("timeBetween", List.of(TIME, TIME), INTERVAL)
        .implementedBy("minusDays", List.of(DATE, BIGINT), DATE)
        .implementedBy("minus", List.of(TIMESTAMP, INTERVAL), TIMESTAMP)
        .implementedBy("earlier", List.of(TIME, INTERVAL), TIME);
    family
        .function("DATEDIFF(later, earlier)", "The days between two dates.")
        .implementedBy("daysBetween", List.of(TIMESTAMP, TIMESTAMP), INTEGER, COERCES_TEXT)
        .example("DATEDIFF(DATE '2024-03-05', DATE '2024-03-01')", "4");
    family
        .overloads("+")
        .implementedBy("plusDays", List.of(DATE, BIGINT), DATE)
        .implementedBy("plus", List.of(TIMESTAMP, INTERVAL), TIMESTAMP)
        .implementedBy("plusDays", List.of(BIGINT, DATE), DATE)
        .implementedBy("plus", List.of(INTERVAL, TIMESTAMP), TIMESTAMP)
        .implementedBy("later", List.of(TIME, INTERVAL), TIME)
        .implementedBy("later", List.of(INTERVAL, TIME), TIME)
        .implementedBy("at", List.of(DATE, TIME), TIMESTAMP)
        .implementedBy("at", List.of(TIME, DATE), TIMESTAMP);
    family
        .function("DATE_ADD(date, days)", "The date plus a number of days or an interval.")
        .orCalled("ADDDATE")
        .implementedBy("plusDays", List.of(DATE, BIGINT), DATE)
        .implementedBy("plus", List.of(TIMESTAMP, INTERVAL), TIMESTAMP)
        .example("DATE_ADD(DATE '2024-03-05', 30)", "2024-04-04");
    family
        .function("DATE_SUB(date, days)", "The date minus a number of days or an interval.")
        .orCalled("SUBDATE")
        .implementedBy("minusDays", List.of(DATE, BIGINT), DATE)
        .implementedBy("minus", List.of(TIMESTAMP, INTERVAL), TIMESTAMP)
        .example("DATE_SUB(DATE '2024-03-05', 5)", "2024-02-29");
    family
        .overloads("OVERLAPS")
        .implementedBy(
            "overlap",
            List.of(TIMESTAMP, TIMESTAMP, TIMESTAMP, TIMESTAMP),
            BOOLEAN,
            ACCEPTS_NULLS,
            MAY_BE_NULL)
        .implementedBy(
            "overlap",
            List.of(TIMESTAMPTZ, TIMESTAMPTZ, TIMESTAMPTZ, TIMESTAMPTZ),
            BOOLEAN,
            ACCEPTS_NULLS,
            MAY_BE_NULL)
        .implementedBy(
            "overlap", List.of(TIME, TIME, TIME, TIME), BOOLEAN, ACCEPTS_NULLS, MAY_BE_NULL);
    family
        .overloads("$PERIOD_END")
        .implementedBy("end", List.of(TIMESTAMP, TIMESTAMP), TIMESTAMP, ACCEPTS_NULLS, MAY_BE_NULL)
        .implementedBy("end", List.of(TIMESTAMP, INTERVAL), TIMESTAMP)
        .implementedBy(
            "end", List.of(TIMESTAMPTZ, TIMESTAMPTZ), TIMESTAMPTZ, ACCEPTS_NULLS, MAY_BE_NULL)
        .implementedBy("end", List.of(TIME, TIME), TIME, ACCEPTS_NULLS, MAY_BE_NULL)
        .implementedBy("later", List.of(TIME, INTERVAL), TIME);
    return family;
  }

  public static int difference(int later, int earlier) {
    if (!Timestamps.isFiniteDate(later) || !Timestamps.isFiniteDate(earlier)) {
      throw FunctionErrors.badArgument("cannot subtract infinite dates");
    }
    return later - earlier;
  }

  public static Interval difference(long later, long earlier) {
    long micros = microsBetween(later, earlier);
    return new Interval(0, (int) (micros / MICROS_PER_DAY), micros % MICROS_PER_DAY);
  }

  static long microsBetween(long later, long earlier) {
    long micros = LongMath.saturatedSubtract(Timestamps.finite(later), Timestamps.finite(earlier));
    if (!Timestamps.isFinite(micros)) {
      throw FunctionErrors.outOfRange("an interval").toException();
    }
    return micros;
  }

  public static Interval timeBetween(long later, long earlier) {
    return new Interval(0, 0, later - earlier);
  }

  public static int daysBetween(long later, long earlier) {
    return difference(Timestamps.toDate(later), Timestamps.toDate(earlier));
  }

  public static int plusDays(int date, long days) {
    return Timestamps.isFiniteDate(date)
        ? Timestamps.checkedDate(LongMath.saturatedAdd(date, days))
        : date;
  }

  public static int plusDays(long days, int date) {
    return plusDays(date, days);
  }

  public static int minusDays(int date, long days) {
    return plusDays(date, ArithmeticOperators.negate(days));
  }

  /**
   * Adds an interval, months first. If the resulting month is too short, the day is clamped to its
   * last day.
   */
  public static long plus(long timestamp, Interval interval) {
    if (!Timestamps.isFinite(timestamp)) {
      return timestamp;
    }
    long day =
        interval.months() == 0
            ? Timestamps.toDate(timestamp)
            : Timestamps.toLocalDate(timestamp).plusMonths(interval.months()).toEpochDay();
    return Timestamps.of(
        day + interval.days() + interval.micros() / MICROS_PER_DAY,
        Timestamps.timeOfDay(timestamp) + interval.micros() % MICROS_PER_DAY);
  }

  public static long plus(Interval interval, long timestamp) {
    return plus(timestamp, interval);
  }

  public static long minus(long timestamp, Interval interval) {
    return plus(timestamp, IntervalFunctions.negate(interval));
  }

  public static long at(int date, long time) {
    return Timestamps.isFiniteDate(date) ? Timestamps.of(date, time) : Timestamps.ofDate(date);
  }

  public static long at(long time, int date) {
    return at(date, time);
  }

  public static long later(long time, Interval interval) {
    return (time + interval.microsOfDay()) % MICROS_PER_DAY;
  }

  public static long later(Interval interval, long time) {
    return later(time, interval);
  }

  public static long earlier(long time, Interval interval) {
    return Math.floorMod(time - interval.microsOfDay(), MICROS_PER_DAY);
  }

  /** The bound of a RANGE frame over times. Unlike a sum, it does not wrap round at midnight. */
  public static long frameBound(boolean lower, long time, Interval offset) {
    return LongMath.saturatedAdd(time, lower ? -offset.micros() : offset.micros());
  }

  /** The end of an OVERLAPS period, which may be specified as a length. */
  public static long end(long start, Interval length) {
    return plus(start, length);
  }

  public static @Nullable Long end(@Nullable Long start, @Nullable Long end) {
    return end;
  }

  public static @Nullable Boolean overlap(
      @Nullable Long start,
      @Nullable Long end,
      @Nullable Long otherStart,
      @Nullable Long otherEnd) {
    return overlap(Period.of(start, end), Period.of(otherStart, otherEnd));
  }

  /** Whether two half-open periods overlap. The result may be known even if an end is NULL. */
  private static @Nullable Boolean overlap(@Nullable Period one, @Nullable Period other) {
    if (one == null || other == null) {
      return null;
    } else if (one.start > other.start) {
      return overlap(other, one);
    } else if (one.start < other.start && one.end != null && other.start < one.end) {
      return true;
    }
    return (one.end == null || other.end == null) ? null : one.start == other.start;
  }

  private record Period(long start, @Nullable Long end) {
    static @Nullable Period of(@Nullable Number one, @Nullable Number other) {
      if (one == null || other == null) {
        Number known = one == null ? other : one;
        return known == null ? null : new Period(known.longValue(), null);
      }
      return new Period(
          Math.min(one.longValue(), other.longValue()),
          Math.max(one.longValue(), other.longValue()));
    }
  }
}
