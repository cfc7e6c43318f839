package dev.duroc.sql.function.date;

import static dev.duroc.sql.function.base.Overload.Trait.CONTEXTUAL;
import static dev.duroc.sql.function.base.TypeFamily.BIGINT;
import static dev.duroc.sql.function.base.TypeFamily.DATE;
import static dev.duroc.sql.function.base.TypeFamily.DOUBLE;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.INTERVAL;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static dev.duroc.sql.function.base.TypeFamily.TIMESTAMPTZ;
import static dev.duroc.value.Timestamps.MICROS_PER_SECOND;

import dev.duroc.algebra.FunctionContext;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sqltype.DateTimeField;
import dev.duroc.sqltype.TemporalType;
import dev.duroc.value.Interval;
import dev.duroc.value.SqlTimeZone;
import dev.duroc.value.Timestamps;
import java.util.List;

/**
 * Functions of instants, whose calendar is that of the session's zone. Where PostgreSQL could
 * convert a date to either kind of timestamp, it chooses an instant.
 */
public final class ZonedFunctions {
  private ZonedFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(ZonedFunctions.class, FunctionCategory.DATES);
    family
        .overloads("+")
        .implementedBy("plus", List.of(TIMESTAMPTZ, INTERVAL), TIMESTAMPTZ, CONTEXTUAL)
        .implementedBy("plus", List.of(INTERVAL, TIMESTAMPTZ), TIMESTAMPTZ, CONTEXTUAL);
    for (String name : List.of("DATE_ADD", "$PERIOD_END")) {
      family
          .overloads(name)
          .implementedBy("plus", List.of(TIMESTAMPTZ, INTERVAL), TIMESTAMPTZ, CONTEXTUAL);
    }
    for (String name : List.of("-", "DATE_SUB")) {
      family
          .overloads(name)
          .implementedBy("minus", List.of(TIMESTAMPTZ, INTERVAL), TIMESTAMPTZ, CONTEXTUAL);
    }
    family
        .overloads("DATE_TRUNC")
        .implementedBy("truncate", List.of(TEXT, TIMESTAMPTZ), TIMESTAMPTZ, CONTEXTUAL)
        .implementedBy("truncate", List.of(TEXT, DATE), TIMESTAMPTZ, CONTEXTUAL)
        .implementedBy("truncate", List.of(TEXT, TIMESTAMPTZ, TEXT), TIMESTAMPTZ);
    family
        .overloads("DATE_BIN")
        .implementedBy("bin", List.of(INTERVAL, TIMESTAMPTZ, TIMESTAMPTZ), TIMESTAMPTZ)
        .implementedBy("bin", List.of(INTERVAL, DATE, DATE), TIMESTAMPTZ, CONTEXTUAL);
    family
        .overloads("AGE")
        .implementedBy("age", List.of(TIMESTAMPTZ, TIMESTAMPTZ), INTERVAL, CONTEXTUAL)
        .implementedBy("age", List.of(TIMESTAMPTZ), INTERVAL, CONTEXTUAL);
    family.overloads("TO_TIMESTAMP").implementedBy("ofEpoch", List.of(DOUBLE), TIMESTAMPTZ);
    family.overloads("UNIX_TIMESTAMP").implementedBy("toEpoch", List.of(TIMESTAMPTZ), BIGINT);
    family
        .function(
            "MAKE_TIMESTAMPTZ(year, month, day, hour, minute, second [, zone])",
            "The instant of that local time.")
        .implementedBy(
            "make",
            List.of(INTEGER, INTEGER, INTEGER, INTEGER, INTEGER, DOUBLE, TEXT),
            TIMESTAMPTZ,
            CONTEXTUAL)
        .optional(1)
        .example(
            "MAKE_TIMESTAMPTZ(2024, 3, 5, 13, 45, 30, 'Asia/Tokyo') AT TIME ZONE 'UTC'",
            "2024-03-05 04:45:30");
    return family;
  }

  /** Adds months and then days on the local calendar, and then the time as it elapses. */
  public static long plus(FunctionContext context, long instant, Interval interval) {
    SqlTimeZone zone = context.sqlClock().zone();
    long result = instant;
    if (interval.months() != 0) {
      result =
          zone.toInstant(
              DateArithmetic.plus(zone.toLocal(result), new Interval(interval.months(), 0, 0)));
    }
    if (interval.days() != 0) {
      result =
          zone.toInstant(
              DateArithmetic.plus(zone.toLocal(result), new Interval(0, interval.days(), 0)));
    }
    return DateArithmetic.plus(result, new Interval(0, 0, interval.micros()));
  }

  public static long plus(FunctionContext context, Interval interval, long instant) {
    return plus(context, instant, interval);
  }

  public static long minus(FunctionContext context, long instant, Interval interval) {
    return plus(context, instant, IntervalFunctions.negate(interval));
  }

  public static long truncate(FunctionContext context, String unit, long instant) {
    return truncate(unit, instant, context.sqlClock().zone());
  }

  public static long truncate(FunctionContext context, String unit, int date) {
    return truncate(context, unit, startOf(context, date));
  }

  public static long truncate(String unit, long instant, String zone) {
    return truncate(unit, instant, TimeZoneFunctions.zone(zone));
  }

  /** A unit below a day keeps the offset, so that the hour that clocks repeat stays two hours. */
  private static long truncate(String unit, long instant, SqlTimeZone zone) {
    long local = zone.toLocal(instant);
    long start = DateFunctions.truncate(unit, local);
    return DateTimeField.named(unit).compareTo(DateTimeField.DAY) <= 0
        ? zone.toInstant(start)
        : instant - (local - start);
  }

  public static long bin(Interval width, long instant, long origin) {
    return DateFunctions.bin(width, instant, origin);
  }

  public static long bin(FunctionContext context, Interval width, int date, int origin) {
    return bin(width, startOf(context, date), startOf(context, origin));
  }

  public static Interval age(FunctionContext context, long later, long earlier) {
    SqlTimeZone zone = context.sqlClock().zone();
    return later < earlier
        ? IntervalFunctions.subtractFields(zone.toLocal(earlier), zone.toLocal(later)).negated()
        : IntervalFunctions.subtractFields(zone.toLocal(later), zone.toLocal(earlier));
  }

  public static Interval age(FunctionContext context, long birth) {
    return age(context, startOf(context, ClockFunctions.today(context)), birth);
  }

  public static long ofEpoch(double seconds) {
    if (Double.isInfinite(seconds)) {
      return seconds > 0 ? Timestamps.INFINITY : Timestamps.MINUS_INFINITY;
    }
    // PostgreSQL rounds after it has moved to its own epoch, the year 2000.
    return Timestamps.of(10_957, SqlCasts.toBigint((seconds - 946_684_800) * 1e6));
  }

  public static long toEpoch(long instant) {
    return Math.floorDiv(Timestamps.finite(instant), MICROS_PER_SECOND);
  }

  public static long make(
      FunctionContext context, int year, int month, int day, int hour, int minute, double second) {
    return context
        .sqlClock()
        .zone()
        .toInstant(DateFunctions.makeTimestamp(year, month, day, hour, minute, second));
  }

  /** Here a bare offset is east of UTC, as it is in a literal. */
  public static long make(
      FunctionContext unused,
      int year,
      int month,
      int day,
      int hour,
      int minute,
      double second,
      String zone) {
    long local = DateFunctions.makeTimestamp(year, month, day, hour, minute, second);
    if (!zone.matches("[-+\\d].*")) {
      return TimeZoneFunctions.zone(zone).toInstant(local);
    } else if (zone.matches("[-+][\\d:]+")
        && TemporalType.TIMESTAMPTZ.parse("1970-01-01 00:00" + zone, SqlTimeZone.UTC)
            instanceof Long shift) {
      return Timestamps.of(0, local + shift);
    }
    throw Diagnostic.error(ErrorCode.BAD_VALUE, "`" + zone + "` is not an offset from UTC")
        .fix("write one as `+05:30` or `-08`")
        .toException();
  }

  static long startOf(FunctionContext context, int date) {
    return context.sqlClock().zone().toInstant(Timestamps.ofDate(date));
  }
}
