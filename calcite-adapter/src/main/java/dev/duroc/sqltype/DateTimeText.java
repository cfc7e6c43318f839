package dev.duroc.sqltype;

import static dev.duroc.value.Timestamps.MICROS_PER_DAY;
import static dev.duroc.value.Timestamps.MICROS_PER_SECOND;

import com.google.common.base.Strings;
import dev.duroc.value.Interval;
import dev.duroc.value.SqlTimeZone;
import dev.duroc.value.Timestamps;
import java.time.LocalDate;

/** Formats dates and timestamps in PostgreSQL's ISO style. */
public final class DateTimeText {
  private DateTimeText() {}

  static String date(int date) {
    return Timestamps.isFiniteDate(date) ? dateWith(date, "") : infinity(date);
  }

  static String timestamp(long local) {
    return Timestamps.isFinite(local) ? timestampWith(local, "") : infinity(local);
  }

  static String instant(long instant, SqlTimeZone zone) {
    if (!Timestamps.isFinite(instant)) {
      return infinity(instant);
    }
    int seconds = zone.offsetAt(instant);
    return timestampWith(instant + seconds * MICROS_PER_SECOND, offset(seconds));
  }

  /** Formats seconds east of UTC, as in {@code -08} or {@code +05:30}. */
  public static String offset(int seconds) {
    String clock = Interval.clock(seconds * MICROS_PER_SECOND);
    int length = seconds % 3600 == 0 ? 2 : seconds % 60 == 0 ? 5 : clock.length();
    return (seconds < 0 ? "-" : "+") + clock.substring(0, length);
  }

  private static String timestampWith(long local, String offset) {
    return dateWith(
        Math.floorDiv(local, MICROS_PER_DAY),
        " " + Interval.clock(Timestamps.timeOfDay(local)) + offset);
  }

  private static String dateWith(long day, String time) {
    LocalDate date = LocalDate.ofEpochDay(day);
    int year = date.getYear();
    return padded(year > 0 ? year : 1 - year, 4)
        + "-"
        + padded(date.getMonthValue(), 2)
        + "-"
        + padded(date.getDayOfMonth(), 2)
        + time
        + (year > 0 ? "" : " BC");
  }

  private static String padded(int number, int width) {
    return Strings.padStart(Integer.toString(number), width, '0');
  }

  private static String infinity(long sign) {
    return sign > 0 ? "infinity" : "-infinity";
  }
}
