package dev.duroc.sql.function.date;

import static dev.duroc.sql.function.base.Overload.Trait.COERCES_TEXT;
import static dev.duroc.sql.function.base.Overload.Trait.CONTEXTUAL;
import static dev.duroc.sql.function.base.TypeFamily.DOUBLE;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static dev.duroc.sql.function.base.TypeFamily.TIMESTAMP;

import dev.duroc.algebra.FunctionContext;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.CompiledPatternCache;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sql.function.cast.SqlCasts;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;

/** Functions that convert timestamps between time zones. */
public final class TimeZoneFunctions {
  /**
   * The zones for AT TIME ZONE, which accepts only region names, UTC and GMT. PostgreSQL interprets
   * abbreviations and offsets differently from Java: its {@code +02} is west of UTC.
   */
  private static final CompiledPatternCache<String, ZoneId> REGIONS =
      new CompiledPatternCache<>(TimeZoneFunctions::region);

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
        .overloads("AT TIME ZONE")
        .implementedBy("atTimeZone", List.of(TEXT), TIMESTAMP, CONTEXTUAL)
        .implementedBy("atTimeZone", List.of(TEXT, DOUBLE), TIMESTAMP)
        .implementedBy("atTimeZone", List.of(TEXT, TIMESTAMP, TEXT), TIMESTAMP);
    return family;
  }

  public static long convert(long timestamp, String from, String to) {
    return DateFunctions.timestampOf(
        DateFunctions.dateTimeOf(timestamp)
            .atZone(zone(from))
            .withZoneSameInstant(zone(to))
            .toLocalDateTime());
  }

  public static long fromUtc(long timestamp, String zone) {
    return convert(timestamp, "UTC", zone);
  }

  public static long toUtc(long timestamp, String zone) {
    return convert(timestamp, zone, "UTC");
  }

  /** {@code NOW() AT TIME ZONE zone}. */
  public static long atTimeZone(FunctionContext context, String zone) {
    return localTimeAt(Instant.ofEpochMilli(context.startMillis()), zone);
  }

  /** {@code TO_TIMESTAMP(seconds) AT TIME ZONE zone}. */
  public static long atTimeZone(String zone, double seconds) {
    return localTimeAt(
        Instant.ofEpochMilli(DateArithmetic.checkedTimestamp(SqlCasts.toBigint(seconds * 1000))),
        zone);
  }

  /**
   * {@code timestamp AT TIME ZONE from AT TIME ZONE zone}. An ambiguous local time resolves to the
   * later instant.
   */
  public static long atTimeZone(String zone, long timestamp, String from) {
    return localTimeAt(
        DateFunctions.dateTimeOf(timestamp)
            .atZone(REGIONS.get(from))
            .withLaterOffsetAtOverlap()
            .toInstant(),
        zone);
  }

  private static long localTimeAt(Instant instant, String zone) {
    return DateFunctions.timestampOf(LocalDateTime.ofInstant(instant, REGIONS.get(zone)));
  }

  private static ZoneId region(String name) {
    return ZoneId.getAvailableZoneIds().stream()
        .filter(id -> id.equalsIgnoreCase(name) && id.matches("UTC|GMT|.*/.*"))
        .findFirst()
        .map(ZoneId::of)
        .orElseThrow(
            () ->
                FunctionErrors.badArgument(
                    "AT TIME ZONE takes `UTC` or a region such as `Europe/Paris`, and not `"
                        + name
                        + "`"));
  }

  private static ZoneId zone(String name) {
    try {
      return ZoneId.of(name, ZoneId.SHORT_IDS);
    } catch (DateTimeException e) {
      throw FunctionErrors.badArgument(
          "`" + name + "` is not a time zone such as `Europe/Paris`, `UTC` or `+02:00`");
    }
  }
}
