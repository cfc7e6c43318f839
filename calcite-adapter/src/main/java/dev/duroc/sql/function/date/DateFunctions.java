package dev.duroc.sql.function.date;

import static dev.duroc.sql.function.base.TypeFamily.BOOLEAN;
import static dev.duroc.sql.function.base.TypeFamily.DATE;
import static dev.duroc.sql.function.base.TypeFamily.DOUBLE;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.INTERVAL;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static dev.duroc.sql.function.base.TypeFamily.TIME;
import static dev.duroc.sql.function.base.TypeFamily.TIMESTAMP;
import static dev.duroc.sql.function.base.TypeFamily.TIMESTAMPTZ;
import static dev.duroc.value.Timestamps.MICROS_PER_DAY;
import static dev.duroc.value.Timestamps.MICROS_PER_HOUR;
import static dev.duroc.value.Timestamps.MICROS_PER_MINUTE;

import com.google.common.math.LongMath;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sqltype.DateTimeField;
import dev.duroc.value.Interval;
import dev.duroc.value.Timestamps;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.util.List;

/** Functions that truncate and construct dates and times that have no zone. */
public final class DateFunctions {
  private DateFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(DateFunctions.class, FunctionCategory.DATES);
    family
        .function(
            "DATE_TRUNC(unit, timestamp [, zone])",
            "The start of its year, month, week, day or smaller unit.")
        .implementedBy("truncate", List.of(TEXT, TIMESTAMP), TIMESTAMP)
        .example("DATE_TRUNC('month', TIMESTAMP '2024-03-05 13:45')", "2024-03-01 00:00:00");
    family
        .function(
            "DATE_BIN(stride, timestamp, origin)",
            "The start of the bin that contains the timestamp.")
        .implementedBy("bin", List.of(INTERVAL, TIMESTAMP, TIMESTAMP), TIMESTAMP)
        .example(
            "DATE_BIN(INTERVAL '15 minutes', TIMESTAMP '2024-03-05 13:50:00', TIMESTAMP '2024-01-01 00:00:00')",
            "2024-03-05 13:45:00");
    family
        .function("MAKE_DATE(year, month, day)", "That date.")
        .implementedBy("makeDate", List.of(INTEGER, INTEGER, INTEGER), DATE)
        .example("MAKE_DATE(2024, 3, 5)", "2024-03-05");
    family
        .function("MAKE_TIME(hour, minute, second)", "That time.")
        .implementedBy("makeTime", List.of(INTEGER, INTEGER, DOUBLE), TIME)
        .example("MAKE_TIME(13, 45, 30)", "13:45:30");
    family
        .function("MAKE_TIMESTAMP(year, month, day, hour, minute, second)", "That timestamp.")
        .implementedBy(
            "makeTimestamp",
            List.of(INTEGER, INTEGER, INTEGER, INTEGER, INTEGER, DOUBLE),
            TIMESTAMP)
        .example("MAKE_TIMESTAMP(2024, 3, 5, 13, 45, 30)", "2024-03-05 13:45:30");
    family
        .function("ISFINITE(value)", "Whether a date or a timestamp is not infinite.")
        .implementedBy("isFinite", List.of(DATE), BOOLEAN)
        .implementedBy("isFinite", List.of(TIMESTAMP), BOOLEAN)
        .implementedBy("isFinite", List.of(TIMESTAMPTZ), BOOLEAN)
        .implementedBy("isFinite", List.of(INTERVAL), BOOLEAN)
        .example("ISFINITE(DATE 'infinity')", "false");
    return family;
  }

  public static boolean isFinite(int date) {
    return Timestamps.isFiniteDate(date);
  }

  public static boolean isFinite(long timestamp) {
    return Timestamps.isFinite(timestamp);
  }

  public static boolean isFinite(Interval unused) {
    return true;
  }

  public static long truncate(String unit, long timestamp) {
    DateTimeField part = DateTimeField.named(unit);
    if (!Timestamps.isFinite(timestamp)) {
      return timestamp;
    }
    LocalDate date = Timestamps.toLocalDate(timestamp);
    int year = date.getYear();
    return switch (part) {
      case MILLENNIUM -> startOf(LocalDate.of(year - Math.floorMod(year - 1, 1000), 1, 1));
      case CENTURY -> startOf(LocalDate.of(year - Math.floorMod(year - 1, 100), 1, 1));
      case DECADE -> startOf(LocalDate.of(year - Math.floorMod(year, 10), 1, 1));
      case YEAR -> startOf(date.withDayOfYear(1));
      case QUARTER -> startOf(date.with(IsoFields.DAY_OF_QUARTER, 1));
      case MONTH -> startOf(date.withDayOfMonth(1));
      case WEEK -> startOf(date.with(DayOfWeek.MONDAY));
      case DAY -> startOf(date);
      default -> timestamp - Math.floorMod(timestamp, part.times(1).micros());
    };
  }

  public static long bin(Interval width, long timestamp, long origin) {
    if (!Timestamps.isFinite(timestamp)) {
      return timestamp;
    } else if (width.months() != 0 || width.compareLength(Interval.ZERO) <= 0) {
      throw FunctionErrors.badArgument(
          "DATE_BIN needs an interval above zero, with no months or years");
    }
    long length = IntervalFunctions.checked(() -> new Interval(0, 0, width.length())).micros();
    long excess = Math.floorMod(DateArithmetic.microsBetween(timestamp, origin), length);
    return Timestamps.of(0, LongMath.saturatedSubtract(timestamp, excess));
  }

  /** A negative year is a year BC. */
  public static int makeDate(int year, int month, int day) {
    if (year == 0) {
      throw FunctionErrors.badArgument("there is no year 0");
    }
    try {
      return Timestamps.checkedDate(
          LocalDate.of(year < 0 ? year + 1 : year, month, day).toEpochDay());
    } catch (DateTimeException e) {
      throw FunctionErrors.badArgument(
          "there is no day " + day + " in month " + month + " of " + year);
    }
  }

  public static long makeTime(int hour, int minute, double second) {
    long time =
        hour * MICROS_PER_HOUR + minute * MICROS_PER_MINUTE + (long) Math.rint(second * 1e6);
    if (hour < 0
        || minute < 0
        || minute > 59
        || !(second >= 0 && second <= 60)
        || time > MICROS_PER_DAY) {
      throw FunctionErrors.badArgument("there is no time " + hour + ":" + minute + ":" + second);
    }
    return time;
  }

  public static long makeTimestamp(
      int year, int month, int day, int hour, int minute, double second) {
    return Timestamps.of(makeDate(year, month, day), makeTime(hour, minute, second));
  }

  private static long startOf(LocalDate date) {
    return Timestamps.of(date.toEpochDay(), 0);
  }
}
