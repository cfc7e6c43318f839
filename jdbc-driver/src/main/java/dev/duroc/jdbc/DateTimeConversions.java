package dev.duroc.jdbc;

import static java.util.Objects.requireNonNull;

import dev.duroc.jdbc.meta.JdbcType;
import dev.duroc.sqltype.TemporalType;
import dev.duroc.value.SqlTimeZone;
import dev.duroc.value.Timestamps;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Map;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Converts between {@code java.time} and JDBC's legacy classes. It works on calendar fields, as
 * those classes do, so a date reads the same in any zone and in any century.
 */
@SuppressWarnings("JavaUtilDate") // JDBC's classes extend java.util.Date.
final class DateTimeConversions {
  private static final int NANOS_PER_MILLI = 1_000_000;

  /** The milliseconds that pgjdbc gives the infinite dates and timestamps. */
  private static final long INFINITY_MILLIS = 9_223_372_036_825_200_000L;

  private static final long MINUS_INFINITY_MILLIS = -9_223_372_036_832_400_000L;

  private DateTimeConversions() {}

  /**
   * Decodes a date or a time in a frame. As in pgjdbc, a TIMESTAMPTZ has the offset of UTC, and an
   * infinite value becomes the greatest or least {@link LocalDateTime}.
   */
  static Object decode(Object encoded, JdbcType type) {
    long micros =
        switch (type) {
          case DATE ->
              Timestamps.isFiniteDate((Integer) encoded) ? 0 : Timestamps.ofDate((Integer) encoded);
          case TIME, TIMESTAMP, TIMESTAMPTZ ->
              (Long)
                  requireNonNull(
                      TemporalType.valueOf(type.name()).parse((String) encoded, SqlTimeZone.UTC));
          default -> Timestamps.ofMillis(((Number) encoded).longValue());
        };
    if (!Timestamps.isFinite(micros)) {
      return micros > 0 ? LocalDateTime.MAX : LocalDateTime.MIN;
    }
    return switch (type) {
      case DATE -> LocalDate.ofEpochDay((Integer) encoded);
      case TIME, TIME_MILLIS -> localTime(micros);
      case TIMESTAMPTZ -> Timestamps.toLocalDateTime(micros).atOffset(ZoneOffset.UTC);
      case INSTANT -> Instant.ofEpochMilli((Long) encoded);
      default -> Timestamps.toLocalDateTime(micros);
    };
  }

  /** Converts an infinite value. Returns null for any other value, or if the class has none. */
  static @Nullable Object infinite(Object value, Class<?> target) {
    boolean late = value.equals(LocalDateTime.MAX);
    if (!late && !value.equals(LocalDateTime.MIN)) {
      return null;
    }
    long millis = late ? INFINITY_MILLIS : MINUS_INFINITY_MILLIS;
    return Map.<Class<?>, Object>of(
            Timestamp.class, new Timestamp(millis),
            java.util.Date.class, new Timestamp(millis),
            Date.class, new Date(millis),
            Instant.class, late ? Instant.MAX : Instant.MIN,
            OffsetDateTime.class, late ? OffsetDateTime.MAX : OffsetDateTime.MIN)
        .get(target);
  }

  /** Converts a TIME. Java has no 24:00, so that becomes the last moment of the day. */
  static LocalTime localTime(long micros) {
    return micros == Timestamps.MICROS_PER_DAY
        ? LocalTime.MAX
        : LocalTime.ofNanoOfDay(micros * Timestamps.NANOS_PER_MICRO);
  }

  static Timestamp timestamp(LocalDateTime dateTime, TimeZone zone) {
    Timestamp timestamp = new Timestamp(millis(dateTime, zone));
    timestamp.setNanos(dateTime.get(ChronoField.NANO_OF_SECOND));
    return timestamp;
  }

  static TimeZone zoneOf(@Nullable Calendar calendar) {
    return calendar == null ? TimeZone.getDefault() : calendar.getTimeZone();
  }

  /** The epoch milliseconds of a local date and time in a zone. */
  static long millis(LocalDateTime dateTime, TimeZone zone) {
    Calendar calendar = new GregorianCalendar(zone);
    calendar.set(
        dateTime.getYear(),
        dateTime.getMonthValue() - 1,
        dateTime.getDayOfMonth(),
        dateTime.getHour(),
        dateTime.getMinute(),
        dateTime.getSecond());
    calendar.set(Calendar.MILLISECOND, dateTime.getNano() / NANOS_PER_MILLI);
    return calendar.getTimeInMillis();
  }

  /**
   * Converts a value to a local date, time or date-time in a zone, according to its class. A
   * date-time keeps the zone's offset.
   */
  static TemporalAccessor local(java.util.Date value, TimeZone zone) {
    if (value.getTime() == INFINITY_MILLIS || value.getTime() == MINUS_INFINITY_MILLIS) {
      return value.getTime() > 0 ? LocalDateTime.MAX : LocalDateTime.MIN;
    }
    Calendar calendar = new GregorianCalendar(zone);
    calendar.setTimeInMillis(value.getTime());
    int year = calendar.get(Calendar.YEAR);
    LocalDate date =
        LocalDate.of(
                calendar.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
                calendar.get(Calendar.MONTH) + 1,
                1)
            .plusDays(calendar.get(Calendar.DAY_OF_MONTH) - 1L);
    LocalTime time =
        LocalTime.of(
            calendar.get(Calendar.HOUR_OF_DAY),
            calendar.get(Calendar.MINUTE),
            calendar.get(Calendar.SECOND),
            value instanceof Timestamp precise
                ? precise.getNanos()
                : calendar.get(Calendar.MILLISECOND) * NANOS_PER_MILLI);
    ZoneOffset offset = ZoneOffset.ofTotalSeconds(zone.getOffset(value.getTime()) / 1000);
    return value instanceof Date
        ? date
        : value instanceof Time ? time : date.atTime(time).atOffset(offset);
  }
}
