package dev.duroc.sql.function.date;

import static dev.duroc.sql.function.base.Overload.Trait.COERCES_TEXT;
import static dev.duroc.sql.function.base.Overload.Trait.CONTEXTUAL;
import static dev.duroc.sql.function.base.TypeFamily.DATE;
import static dev.duroc.sql.function.base.TypeFamily.INTERVAL;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static dev.duroc.sql.function.base.TypeFamily.TIMESTAMP;
import static dev.duroc.sql.function.base.TypeFamily.TIMESTAMPTZ;

import dev.duroc.algebra.FunctionContext;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.CompiledPatternCache;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sqltype.TimeZones;
import dev.duroc.value.Interval;
import dev.duroc.value.SqlTimeZone;
import dev.duroc.value.Timestamps;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;

/** Functions that convert timestamps between time zones. */
public final class TimeZoneFunctions {
  private static final CompiledPatternCache<String, SqlTimeZone> ZONES =
      new CompiledPatternCache<>(TimeZones::named);

  private TimeZoneFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(TimeZoneFunctions.class, FunctionCategory.DATES);
    family
        .function(
            "CONVERT_TZ(timestamp, from, to)",
            "The timestamp converted from one time zone to another.")
        .implementedBy("convert", List.of(TIMESTAMP, TEXT, TEXT), TIMESTAMP, COERCES_TEXT)
        .example(
            "CONVERT_TZ(TIMESTAMP '2024-03-05 12:00:00', 'UTC', 'Asia/Tokyo')",
            "2024-03-05 21:00:00");
    family
        .function(
            "FROM_UTC_TIMESTAMP(timestamp, zone)",
            "The timestamp converted from UTC to a time zone.")
        .implementedBy("fromUtc", List.of(TIMESTAMP, TEXT), TIMESTAMP, COERCES_TEXT)
        .example(
            "FROM_UTC_TIMESTAMP(TIMESTAMP '2024-03-05 12:00:00', 'Asia/Tokyo')",
            "2024-03-05 21:00:00");
    family
        .function(
            "TO_UTC_TIMESTAMP(timestamp, zone)", "The timestamp converted from a time zone to UTC.")
        .implementedBy("toUtc", List.of(TIMESTAMP, TEXT), TIMESTAMP, COERCES_TEXT)
        .example(
            "TO_UTC_TIMESTAMP(TIMESTAMP '2024-03-05 12:00:00', 'Asia/Tokyo')",
            "2024-03-05 03:00:00");
    family
        .function(
            "TIMEZONE(zone, timestamp)",
            "The local time of an instant in a zone, or the instant of a local time there.")
        .implementedBy("toLocal", List.of(TEXT, TIMESTAMPTZ), TIMESTAMP)
        .implementedBy("toLocal", List.of(INTERVAL, TIMESTAMPTZ), TIMESTAMP)
        .implementedBy("toLocal", List.of(TEXT, DATE), TIMESTAMP, CONTEXTUAL)
        .implementedBy("toLocal", List.of(INTERVAL, DATE), TIMESTAMP, CONTEXTUAL)
        .implementedBy("toInstant", List.of(TEXT, TIMESTAMP), TIMESTAMPTZ)
        .implementedBy("toInstant", List.of(INTERVAL, TIMESTAMP), TIMESTAMPTZ)
        .example(
            "TIMEZONE('Asia/Tokyo', TIMESTAMPTZ '2024-03-05 12:00+00')", "2024-03-05 21:00:00");
    return family;
  }

  public static long convert(long timestamp, String from, String to) {
    return Timestamps.of(
        Timestamps.toLocalDateTime(timestamp)
            .atZone(javaZone(from))
            .withZoneSameInstant(javaZone(to))
            .toLocalDateTime());
  }

  public static long fromUtc(long timestamp, String zone) {
    return convert(timestamp, "UTC", zone);
  }

  public static long toUtc(long timestamp, String zone) {
    return convert(timestamp, zone, "UTC");
  }

  public static long toLocal(String zone, long instant) {
    return zone(zone).toLocal(instant);
  }

  public static long toLocal(Interval offset, long instant) {
    return TimeZones.ofInterval(offset).toLocal(instant);
  }

  public static long toLocal(FunctionContext context, String zone, int date) {
    return toLocal(zone, ZonedFunctions.startOf(context, date));
  }

  public static long toLocal(FunctionContext context, Interval offset, int date) {
    return toLocal(offset, ZonedFunctions.startOf(context, date));
  }

  public static long toInstant(String zone, long local) {
    return zone(zone).toInstant(local);
  }

  public static long toInstant(Interval offset, long local) {
    return TimeZones.ofInterval(offset).toInstant(local);
  }

  static SqlTimeZone zone(String name) {
    return ZONES.get(name);
  }

  /**
   * Finds a zone as MySQL and Hive do. Unlike in PostgreSQL, their {@code +02:00} is east of UTC.
   */
  private static ZoneId javaZone(String name) {
    try {
      return ZoneId.of(name, ZoneId.SHORT_IDS);
    } catch (DateTimeException e) {
      throw FunctionErrors.badArgument(
          "`" + name + "` is not a time zone such as `Europe/Paris`, `UTC` or `+02:00`");
    }
  }
}
