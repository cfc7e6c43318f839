package dev.duroc.jdbc;

import java.sql.Date;
import java.sql.Time;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Converts between {@code java.time} and JDBC's legacy classes. It works on calendar fields, as
 * those classes do, so a date reads the same in any zone and in any century.
 */
@SuppressWarnings("JavaUtilDate") // JDBC's classes extend java.util.Date.
final class DateTimeConversions {
  private static final int NANOS_PER_MILLI = 1_000_000;

  private DateTimeConversions() {}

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

  /** Converts a value to a local date, time or date-time in a zone, according to its class. */
  static Object local(java.util.Date value, TimeZone zone) {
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
            calendar.get(Calendar.MILLISECOND) * NANOS_PER_MILLI);
    return value instanceof Date ? date : value instanceof Time ? time : date.atTime(time);
  }
}
