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
import static dev.duroc.sqltype.SqlValueParser.MILLIS_PER_DAY;

import com.google.common.math.LongMath;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sql.function.number.ArithmeticOperators;
import dev.duroc.value.Interval;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Addition and subtraction of dates and times. A date plus an interval is a timestamp. */
public final class DateArithmetic {
  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

  private DateArithmetic() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(DateArithmetic.class, FunctionCategory.DATES);
    family
        .overloads("-")
        .implementedBy("difference", List.of(DATE, DATE), INTEGER)
        .implementedBy("difference", List.of(TIMESTAMP, TIMESTAMP), INTERVAL)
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
        .implementedBy("at", List.of(DATE, TIME), TIMESTAMP)
        .implementedBy("later", List.of(TIME, INTERVAL), TIME);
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
            "overlap", List.of(TIME, TIME, TIME, TIME), BOOLEAN, ACCEPTS_NULLS, MAY_BE_NULL);
    family
        .overloads("$PERIOD_END")
        .implementedBy("end", List.of(TIMESTAMP, TIMESTAMP), TIMESTAMP)
        .implementedBy("end", List.of(TIMESTAMP, INTERVAL), TIMESTAMP)
        .implementedBy("end", List.of(TIME, TIME), TIME)
        .implementedBy("later", List.of(TIME, INTERVAL), TIME);
    return family;
  }

  public static int difference(int later, int earlier) {
    return later - earlier;
  }

  public static Interval difference(long later, long earlier) {
    return IntervalFunctions.justifyHours(new Interval(0, 0, later - earlier));
  }

  public static Interval timeBetween(int later, int earlier) {
    return new Interval(0, 0, (long) later - earlier);
  }

  public static int daysBetween(long later, long earlier) {
    return SqlCasts.toDate(later) - SqlCasts.toDate(earlier);
  }

  public static int plusDays(int date, long days) {
    return checkedDate(LongMath.saturatedAdd(date, days));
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
    long days = interval.days();
    if (interval.months() != 0) {
      LocalDate date = DateFunctions.dateOf(timestamp);
      days += date.plusMonths(interval.months()).toEpochDay() - date.toEpochDay();
    }
    return checkedTimestamp(timestamp + days * MILLIS_PER_DAY + interval.millis());
  }

  public static long plus(Interval interval, long timestamp) {
    return plus(timestamp, interval);
  }

  public static long minus(long timestamp, Interval interval) {
    return plus(timestamp, IntervalFunctions.negate(interval));
  }

  public static long at(int date, int time) {
    return SqlCasts.toTimestamp(date) + time;
  }

  public static int later(int time, Interval interval) {
    return (int) Math.floorMod(time + interval.millis(), MILLIS_PER_DAY);
  }

  public static int earlier(int time, Interval interval) {
    return later(time, IntervalFunctions.negate(interval));
  }

  /** The end of an OVERLAPS period, which may be specified as a length. */
  public static long end(long start, Interval length) {
    return plus(start, length);
  }

  public static long end(long start, long end) {
    return end;
  }

  public static int end(int start, int end) {
    return end;
  }

  public static @Nullable Boolean overlap(
      @Nullable Integer start,
      @Nullable Integer end,
      @Nullable Integer otherStart,
      @Nullable Integer otherEnd) {
    return overlap(Period.of(start, end), Period.of(otherStart, otherEnd));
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

  static long checkedTimestamp(long timestamp) {
    checkedDate(Math.floorDiv(timestamp, MILLIS_PER_DAY));
    return timestamp;
  }

  static int checkedDate(long day) {
    if (day < FIRST_DAY || day > LAST_DAY) {
      throw FunctionErrors.outOfRange("a date").because("years run from 1 to 9999").toException();
    }
    return (int) day;
  }
}
