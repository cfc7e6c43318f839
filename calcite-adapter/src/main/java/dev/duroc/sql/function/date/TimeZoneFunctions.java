package dev.duroc.sql.function.date;

import static dev.duroc.sql.function.base.Overload.Trait.CONTEXTUAL;
import static dev.duroc.sql.function.base.Overload.Trait.READS_TEXT;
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

/** The functions that tell what the clock says in another time zone. */
public final class TimeZoneFunctions {
  /** PostgreSQL reads an abbreviation or an offset unlike Java: its {@code +02} is west of UTC. */
  private static final CompiledPatternCache<String, ZoneId> PLACES =
      new CompiledPatternCache<>(TimeZoneFunctions::place);

  private TimeZoneFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(TimeZoneFunctions.class, FunctionCategory.DATES);
    family
        .function("CONVERT_TZ(timestamp, from, to)", "What the clock says in another zone.")
        .runs("convert", List.of(TIMESTAMP, TEXT, TEXT), TIMESTAMP, READS_TEXT)
        .example(
            "CONVERT_TZ(TIMESTAMP '2024-03-05 12:00:00', 'UTC', 'Asia/Tokyo')",
            "2024-03-05 21:00:00");
    family
        .function(
            "FROM_UTC_TIMESTAMP(timestamp, zone)", "What the clock says in a zone, given UTC.")
        .runs("fromUtc", List.of(TIMESTAMP, TEXT), TIMESTAMP, READS_TEXT)
        .example(
            "FROM_UTC_TIMESTAMP(TIMESTAMP '2024-03-05 12:00:00', 'Asia/Tokyo')",
            "2024-03-05 21:00:00");
    family
        .function(
            "TO_UTC_TIMESTAMP(timestamp, zone)", "What the clock says in UTC, given a zone's.")
        .runs("toUtc", List.of(TIMESTAMP, TEXT), TIMESTAMP, READS_TEXT)
        .example(
            "TO_UTC_TIMESTAMP(TIMESTAMP '2024-03-05 12:00:00', 'Asia/Tokyo')",
            "2024-03-05 03:00:00");
    family
        .overloads("AT TIME ZONE")
        .runs("clockIn", List.of(TEXT), TIMESTAMP, CONTEXTUAL)
        .runs("clockIn", List.of(TEXT, DOUBLE), TIMESTAMP)
        .runs("clockIn", List.of(TEXT, TIMESTAMP, TEXT), TIMESTAMP);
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
  public static long clockIn(FunctionContext context, String zone) {
    return clockAt(Instant.ofEpochMilli(context.startMillis()), zone);
  }

  /** {@code TO_TIMESTAMP(seconds) AT TIME ZONE zone}. */
  public static long clockIn(String zone, double seconds) {
    return clockAt(
        Instant.ofEpochMilli(DateArithmetic.checkedTimestamp(SqlCasts.toBigint(seconds * 1000))),
        zone);
  }

  /**
   * {@code timestamp AT TIME ZONE from AT TIME ZONE zone}. A time that comes twice is the later.
   */
  public static long clockIn(String zone, long timestamp, String from) {
    return clockAt(
        DateFunctions.dateTimeOf(timestamp)
            .atZone(PLACES.get(from))
            .withLaterOffsetAtOverlap()
            .toInstant(),
        zone);
  }

  private static long clockAt(Instant instant, String zone) {
    return DateFunctions.timestampOf(LocalDateTime.ofInstant(instant, PLACES.get(zone)));
  }

  private static ZoneId place(String name) {
    return ZoneId.getAvailableZoneIds().stream()
        .filter(id -> id.equalsIgnoreCase(name) && id.matches("UTC|GMT|.*/.*"))
        .findFirst()
        .map(ZoneId::of)
        .orElseThrow(
            () ->
                FunctionErrors.badArgument(
                    "AT TIME ZONE takes `UTC` or a place such as `Europe/Paris`, and not `"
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
