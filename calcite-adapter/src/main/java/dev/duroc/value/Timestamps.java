package dev.duroc.value;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;

/**
 * The representation of SQL's dates and times. A date is days since 1970, a timestamp is
 * microseconds since 1970, and a time is microseconds since midnight. The least and greatest
 * integers are the infinite dates and timestamps.
 */
public final class Timestamps {
  public static final long MICROS_PER_MILLI = 1000;
  public static final long MICROS_PER_SECOND = 1_000_000;
  public static final long MICROS_PER_MINUTE = 60 * MICROS_PER_SECOND;
  public static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;
  public static final long MICROS_PER_DAY = 24 * MICROS_PER_HOUR;
  public static final long NANOS_PER_MICRO = 1000;

  public static final long INFINITY = Long.MAX_VALUE;
  public static final long MINUS_INFINITY = Long.MIN_VALUE;

  /** Julian day 0, in 4714 BC. */
  public static final long FIRST_DAY = -2_440_588;

  private static final long LAST_DAY = LocalDate.of(5_874_897, 12, 31).toEpochDay();
  private static final long LAST_TIMESTAMP_DAY = LocalDate.of(294_246, 12, 31).toEpochDay();

  private Timestamps() {}

  public static boolean isFinite(long timestamp) {
    return timestamp != INFINITY && timestamp != MINUS_INFINITY;
  }

  public static boolean isFiniteDate(int date) {
    return date != Integer.MAX_VALUE && date != Integer.MIN_VALUE;
  }

  public static boolean isDateInRange(long day) {
    return day >= FIRST_DAY && day <= LAST_DAY;
  }

  public static boolean isTimestampInRange(long day) {
    return day >= FIRST_DAY && day <= LAST_TIMESTAMP_DAY;
  }

  /** Refuses a day in the last 30 years of PostgreSQL's timestamps, which count from 2000. */
  public static void refuseIfOnlyInPostgresql(long day) {
    if (day > LAST_TIMESTAMP_DAY && day <= LocalDate.of(294_276, 12, 31).toEpochDay()) {
      throw Diagnostic.unsupported("a timestamp after the year 294246")
          .fix("for a time later than all others, write `'infinity'`")
          .toException();
    }
  }

  public static int toDate(long timestamp) {
    if (!isFinite(timestamp)) {
      return timestamp > 0 ? Integer.MAX_VALUE : Integer.MIN_VALUE;
    }
    return (int) Math.floorDiv(timestamp, MICROS_PER_DAY);
  }

  /** Returns the start of a date. */
  public static long ofDate(int date) {
    if (!isFiniteDate(date)) {
      return date > 0 ? INFINITY : MINUS_INFINITY;
    }
    return of(date, 0);
  }

  /** Returns the timestamp that is any number of microseconds after the start of a day. */
  public static long of(long day, long micros) {
    long sum = day + Math.floorDiv(micros, MICROS_PER_DAY);
    if (!isTimestampInRange(sum)) {
      refuseIfOnlyInPostgresql(sum);
      throw outOfRange("a timestamp", "294246");
    }
    return sum * MICROS_PER_DAY + Math.floorMod(micros, MICROS_PER_DAY);
  }

  public static long of(LocalDateTime time) {
    return of(time.toLocalDate().toEpochDay(), time.toLocalTime().toNanoOfDay() / NANOS_PER_MICRO);
  }

  public static long of(Instant instant) {
    return instant.getEpochSecond() * MICROS_PER_SECOND + instant.getNano() / NANOS_PER_MICRO;
  }

  public static long ofMillis(long millis) {
    long millisPerDay = MICROS_PER_DAY / MICROS_PER_MILLI;
    return of(
        Math.floorDiv(millis, millisPerDay),
        Math.floorMod(millis, millisPerDay) * MICROS_PER_MILLI);
  }

  /** Truncates a finite timestamp or a time, for a system that has only milliseconds. */
  public static long toMillis(long timestamp) {
    return Math.floorDiv(finite(timestamp), MICROS_PER_MILLI);
  }

  public static long timeOfDay(long timestamp) {
    return Math.floorMod(finite(timestamp), MICROS_PER_DAY);
  }

  public static LocalDate toLocalDate(long timestamp) {
    return LocalDate.ofEpochDay(toDate(finite(timestamp)));
  }

  public static LocalDateTime toLocalDateTime(long timestamp) {
    return toLocalDate(timestamp)
        .atTime(LocalTime.ofNanoOfDay(timeOfDay(timestamp) * NANOS_PER_MICRO));
  }

  /** Returns a date, or fails if it is out of range. */
  public static int checkedDate(long day) {
    if (!isDateInRange(day)) {
      throw outOfRange("a date", "5874897");
    }
    return (int) day;
  }

  /** Returns a timestamp, or refuses a feature if the timestamp is infinite. */
  public static long finiteFor(String feature, long timestamp) {
    if (!isFinite(timestamp)) {
      throw Diagnostic.unsupported(feature + " of an infinite date or timestamp")
          .fix("leave such values out with `ISFINITE(x)`")
          .toException();
    }
    return timestamp;
  }

  /** Returns a timestamp, or fails if it is infinite. */
  public static long finite(long timestamp) {
    if (!isFinite(timestamp)) {
      throw Diagnostic.error(
              ErrorCode.OUT_OF_RANGE, "a date or a timestamp cannot be infinite here")
          .fix("leave such values out with `ISFINITE(x)`")
          .toException();
    }
    return timestamp;
  }

  private static DurocException outOfRange(String what, String lastYear) {
    return Diagnostic.error(ErrorCode.OUT_OF_RANGE, "the value is out of range for " + what)
        .because("years run from 4713 BC to " + lastYear)
        .toException();
  }
}
