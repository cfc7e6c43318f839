package dev.duroc.sql.function.date;

import static dev.duroc.sql.function.base.Overload.Trait.ACCEPTS_NULLS;
import static dev.duroc.sql.function.base.Overload.Trait.MAY_BE_NULL;
import static dev.duroc.sql.function.base.Overload.Trait.READS_TEXT;
import static dev.duroc.sql.function.base.ValueKind.BIGINT;
import static dev.duroc.sql.function.base.ValueKind.BOOLEAN;
import static dev.duroc.sql.function.base.ValueKind.DATE;
import static dev.duroc.sql.function.base.ValueKind.INTEGER;
import static dev.duroc.sql.function.base.ValueKind.INTERVAL;
import static dev.duroc.sql.function.base.ValueKind.TIME;
import static dev.duroc.sql.function.base.ValueKind.TIMESTAMP;
import static dev.duroc.sqltext.ValueReader.MILLIS_PER_DAY;

import com.google.common.math.LongMath;
import dev.duroc.sql.function.base.Failures;
import dev.duroc.sql.function.base.Overload;
import dev.duroc.sql.function.base.ValueKind;
import dev.duroc.sql.function.cast.Casts;
import dev.duroc.sql.function.number.Arithmetic;
import dev.duroc.value.Interval;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sums and differences of dates and times. A date plus an interval is a timestamp. */
public final class DateArithmetic {
  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

  private DateArithmetic() {}

  public static Overload.Family family() {
    Overload.Family family = new Overload.Family(DateArithmetic.class);
    family.add("-", List.of(DATE, DATE), INTEGER, "difference");
    family.add("-", List.of(TIMESTAMP, TIMESTAMP), INTERVAL, "difference");
    family.add("-", List.of(TIME, TIME), INTERVAL, "timeBetween");
    family.add("DATEDIFF", List.of(TIMESTAMP, TIMESTAMP), INTEGER, "daysBetween", READS_TEXT);
    for (String plus : List.of("+", "DATE_ADD")) {
      family.add(plus, List.of(DATE, BIGINT), DATE, "plusDays");
      family.add(plus, List.of(TIMESTAMP, INTERVAL), TIMESTAMP, "plus");
    }
    for (String minus : List.of("-", "DATE_SUB")) {
      family.add(minus, List.of(DATE, BIGINT), DATE, "minusDays");
      family.add(minus, List.of(TIMESTAMP, INTERVAL), TIMESTAMP, "minus");
    }
    family.add("+", List.of(BIGINT, DATE), DATE, "plusDays");
    family.add("+", List.of(INTERVAL, TIMESTAMP), TIMESTAMP, "plus");
    family.add("+", List.of(DATE, TIME), TIMESTAMP, "at");
    family.add("+", List.of(TIME, INTERVAL), TIME, "later");
    family.add("-", List.of(TIME, INTERVAL), TIME, "earlier");
    for (ValueKind kind : List.of(TIMESTAMP, TIME)) {
      family.add(
          "OVERLAPS",
          List.of(kind, kind, kind, kind),
          BOOLEAN,
          "overlap",
          ACCEPTS_NULLS,
          MAY_BE_NULL);
    }
    for (ValueKind end : List.of(TIMESTAMP, INTERVAL)) {
      family.add("$PERIOD_END", List.of(TIMESTAMP, end), TIMESTAMP, "end");
    }
    family.add("$PERIOD_END", List.of(TIME, TIME), TIME, "end");
    family.add("$PERIOD_END", List.of(TIME, INTERVAL), TIME, "later");
    family.synonyms("DATE_ADD", "ADDDATE");
    family.synonyms("DATE_SUB", "SUBDATE");
    return family;
  }

  public static int difference(int later, int earlier) {
    return later - earlier;
  }

  public static Interval difference(long later, long earlier) {
    return Intervals.justifyHours(new Interval(0, 0, later - earlier));
  }

  public static Interval timeBetween(int later, int earlier) {
    return new Interval(0, 0, (long) later - earlier);
  }

  public static int daysBetween(long later, long earlier) {
    return Casts.toDate(later) - Casts.toDate(earlier);
  }

  public static int plusDays(int date, long days) {
    return checkedDate(LongMath.saturatedAdd(date, days));
  }

  public static int plusDays(long days, int date) {
    return plusDays(date, days);
  }

  public static int minusDays(int date, long days) {
    return plusDays(date, Arithmetic.negate(days));
  }

  /** Adds the months first, and keeps to the last day of a month that is too short. */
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
    return plus(timestamp, Intervals.negate(interval));
  }

  public static long at(int date, int time) {
    return Casts.toTimestamp(date) + time;
  }

  public static int later(int time, Interval interval) {
    return (int) Math.floorMod(time + interval.millis(), MILLIS_PER_DAY);
  }

  public static int earlier(int time, Interval interval) {
    return later(time, Intervals.negate(interval));
  }

  /** The end of a period of OVERLAPS, which may be given by its length. */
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

  /** A period holds its start and not its end. An unknown end may still leave the answer known. */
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
      throw Failures.outOfRange("a date").because("years run from 1 to 9999").toException();
    }
    return (int) day;
  }
}
