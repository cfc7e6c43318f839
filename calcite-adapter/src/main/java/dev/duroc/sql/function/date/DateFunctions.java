package dev.duroc.sql.function.date;

import static dev.duroc.sql.function.base.Overload.Trait.COERCES_TEXT;
import static dev.duroc.sql.function.base.Overload.Trait.CONTEXTUAL;
import static dev.duroc.sql.function.base.TypeFamily.DATE;
import static dev.duroc.sql.function.base.TypeFamily.DOUBLE;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.INTERVAL;
import static dev.duroc.sql.function.base.TypeFamily.NUMERIC;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static dev.duroc.sql.function.base.TypeFamily.TIME;
import static dev.duroc.sql.function.base.TypeFamily.TIMESTAMP;
import static dev.duroc.sqltype.SqlValueParser.MILLIS_PER_DAY;

import dev.duroc.algebra.FunctionContext;
import dev.duroc.help.FunctionCategory;
import dev.duroc.help.FunctionDoc;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sqltype.DateTimeField;
import dev.duroc.value.Interval;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.IsoFields;
import java.time.temporal.JulianFields;
import java.util.List;

/**
 * Functions that extract, truncate and construct dates and times, and that return the current time.
 * Timestamps have no time zone.
 */
public final class DateFunctions {
  private DateFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(DateFunctions.class, FunctionCategory.DATES);
    family
        .function("EXTRACT(field FROM value)", "One field of a date, a timestamp or an interval.")
        .implementedBy("extract", List.of(TEXT, TIMESTAMP), NUMERIC, COERCES_TEXT)
        .implementedBy("extractFromDate", List.of(TEXT, DATE), NUMERIC)
        .implementedBy("extractFromTime", List.of(TEXT, TIME), NUMERIC)
        .example("EXTRACT(MONTH FROM DATE '2024-03-05')", "3");
    family
        .function("DATE_PART(field, value)", "One field of a date, a timestamp or an interval.")
        .implementedBy("part", List.of(TEXT, TIMESTAMP), DOUBLE)
        .implementedBy("partOfTime", List.of(TEXT, TIME), DOUBLE)
        .example("DATE_PART('month', DATE '2024-03-05')", "3");
    family
        .function(
            "DATE_TRUNC(unit, timestamp)",
            "The start of its year, month, week, day or smaller unit.")
        .implementedBy("truncate", List.of(TEXT, TIMESTAMP), TIMESTAMP)
        .example("DATE_TRUNC('month', DATE '2024-03-05')", "2024-03-01 00:00:00");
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
        .function("CURRENT_DATE", "Today.")
        .implementedBy("today", List.of(), DATE, CONTEXTUAL)
        .example("CURRENT_DATE", FunctionDoc.VARIES);
    family
        .function("CURDATE()", "Today.")
        .sameAs("CURRENT_DATE")
        .example("CURDATE()", FunctionDoc.VARIES);
    family
        .function("CURRENT_TIME", "The time of day when the statement started.")
        .orCalled("LOCALTIME")
        .implementedBy("timeOfDay", List.of(), TIME, CONTEXTUAL)
        .example("CURRENT_TIME", FunctionDoc.VARIES);
    family
        .function("CURTIME()", "The time of day when the statement started.")
        .sameAs("CURRENT_TIME")
        .example("CURTIME()", FunctionDoc.VARIES);
    family
        .function("CURRENT_TIMESTAMP", "When the statement started.")
        .orCalled("LOCALTIMESTAMP")
        .implementedBy("now", List.of(), TIMESTAMP, CONTEXTUAL)
        .example("CURRENT_TIMESTAMP", FunctionDoc.VARIES);
    family
        .function("NOW()", "When the statement started.")
        .orCalled("STATEMENT_TIMESTAMP", "TRANSACTION_TIMESTAMP")
        .sameAs("CURRENT_TIMESTAMP")
        .example("NOW()", FunctionDoc.VARIES);
    return family;
  }

  public static BigDecimal extract(String unit, long timestamp) {
    DateTimeField part = DateTimeField.named(unit);
    return switch (part) {
      case EPOCH -> IntervalFunctions.extractFromClock(part, timestamp);
      case HOUR, MINUTE, SECOND, MILLISECOND, MICROSECOND ->
          IntervalFunctions.extractFromClock(part, Math.floorMod(timestamp, MILLIS_PER_DAY));
      default -> BigDecimal.valueOf(ofDate(part, dateOf(timestamp)));
    };
  }

  public static BigDecimal extractFromDate(String unit, int date) {
    return switch (DateTimeField.named(unit)) {
      case EPOCH -> BigDecimal.valueOf(SqlCasts.toTimestamp(date) / 1000);
      case JULIAN ->
          BigDecimal.valueOf(LocalDate.ofEpochDay(date).getLong(JulianFields.JULIAN_DAY));
      default -> extract(unit, SqlCasts.toTimestamp(date));
    };
  }

  private static int ofDate(DateTimeField part, LocalDate date) {
    return switch (part) {
      case MILLENNIUM -> (date.getYear() + 999) / 1000;
      case CENTURY -> (date.getYear() + 99) / 100;
      case DECADE -> date.getYear() / 10;
      case YEAR -> date.getYear();
      case ISOYEAR -> date.get(IsoFields.WEEK_BASED_YEAR);
      case QUARTER -> (date.getMonthValue() + 2) / 3;
      case MONTH -> date.getMonthValue();
      case WEEK -> date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case DAY -> date.getDayOfMonth();
      case DOY -> date.getDayOfYear();
      case DOW -> date.getDayOfWeek().getValue() % 7;
      case ISODOW -> date.getDayOfWeek().getValue();
      default -> throw part.invalidUnit();
    };
  }

  public static BigDecimal extractFromTime(String unit, int time) {
    return IntervalFunctions.extractFromClock(DateTimeField.named(unit), time);
  }

  public static double part(String unit, long timestamp) {
    return extract(unit, timestamp).doubleValue();
  }

  public static double partOfTime(String unit, int time) {
    return extractFromTime(unit, time).doubleValue();
  }

  public static long truncate(String unit, long timestamp) {
    DateTimeField part = DateTimeField.named(unit);
    LocalDate date = dateOf(timestamp);
    int year = date.getYear();
    return switch (part) {
      case MILLENNIUM -> startOf(LocalDate.of(year - (year - 1) % 1000, 1, 1));
      case CENTURY -> startOf(LocalDate.of(year - (year - 1) % 100, 1, 1));
      case DECADE -> startOf(LocalDate.of(year - year % 10, 1, 1));
      case YEAR -> startOf(date.withDayOfYear(1));
      case QUARTER -> startOf(date.with(IsoFields.DAY_OF_QUARTER, 1));
      case MONTH -> startOf(date.withDayOfMonth(1));
      case WEEK -> startOf(date.with(DayOfWeek.MONDAY));
      case DAY -> startOf(date);
      case MICROSECOND -> timestamp;
      default -> bin(part.times(1), timestamp, 0);
    };
  }

  public static long bin(Interval width, long timestamp, long origin) {
    if (width.months() != 0 || width.length() <= 0) {
      throw FunctionErrors.badArgument(
          "DATE_BIN needs an interval above zero, with no months or years");
    }
    return DateArithmetic.checkedTimestamp(
        timestamp - Math.floorMod(timestamp - origin, width.length()));
  }

  public static int makeDate(int year, int month, int day) {
    try {
      return DateArithmetic.checkedDate(LocalDate.of(year, month, day).toEpochDay());
    } catch (DateTimeException e) {
      throw FunctionErrors.badArgument(
          "there is no day " + day + " in month " + month + " of " + year);
    }
  }

  public static int makeTime(int hour, int minute, double second) {
    if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || !(second >= 0 && second < 60)) {
      throw FunctionErrors.badArgument("there is no time " + hour + ":" + minute + ":" + second);
    }
    return (hour * 60 + minute) * 60_000 + (int) (Math.round(second * 1e6) / 1000);
  }

  public static long makeTimestamp(
      int year, int month, int day, int hour, int minute, double second) {
    return DateArithmetic.at(makeDate(year, month, day), makeTime(hour, minute, second));
  }

  public static long now(FunctionContext context) {
    return context.timeZone().convertUTCToLocal(context.startMillis());
  }

  public static int today(FunctionContext context) {
    return SqlCasts.toDate(now(context));
  }

  public static int timeOfDay(FunctionContext context) {
    return (int) Math.floorMod(now(context), MILLIS_PER_DAY);
  }

  static LocalDate dateOf(long timestamp) {
    return LocalDate.ofEpochDay(SqlCasts.toDate(timestamp));
  }

  static LocalDateTime dateTimeOf(long timestamp) {
    return LocalDateTime.ofInstant(Instant.ofEpochMilli(timestamp), ZoneOffset.UTC);
  }

  static long timestampOf(LocalDateTime time) {
    return DateArithmetic.at(
        DateArithmetic.checkedDate(time.toLocalDate().toEpochDay()),
        (int) (time.toLocalTime().toNanoOfDay() / 1_000_000));
  }

  private static long startOf(LocalDate date) {
    return date.toEpochDay() * MILLIS_PER_DAY;
  }
}
