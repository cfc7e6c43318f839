package dev.duroc.sql.function;

import static dev.duroc.sql.function.Overload.Trait.CONTEXTUAL;
import static dev.duroc.sql.function.ValueKind.DATE;
import static dev.duroc.sql.function.ValueKind.DOUBLE;
import static dev.duroc.sql.function.ValueKind.DURATION;
import static dev.duroc.sql.function.ValueKind.INTEGER;
import static dev.duroc.sql.function.ValueKind.NUMERIC;
import static dev.duroc.sql.function.ValueKind.TEXT;
import static dev.duroc.sql.function.ValueKind.TIME;
import static dev.duroc.sql.function.ValueKind.TIMESTAMP;
import static dev.duroc.sqltext.ValueReader.MILLIS_PER_DAY;

import dev.duroc.algebra.RoutineContext;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.util.List;

/** The parts of dates and times, and the present moment. Timestamps have no zone. */
public final class DateFunctions {
  private static final long SECOND = 1000;
  private static final long MINUTE = 60 * SECOND;
  private static final long HOUR = 60 * MINUTE;

  private DateFunctions() {}

  static Overload.Family family() {
    Overload.Family family = new Overload.Family(DateFunctions.class);
    family.add("EXTRACT", List.of(TEXT, TIMESTAMP), NUMERIC, "extract");
    family.add("EXTRACT", List.of(TEXT, TIME), NUMERIC, "extractFromTime");
    family.add("EXTRACT", List.of(TEXT, DURATION), NUMERIC, "extractFromDuration");
    family.add("DATE_PART", List.of(TEXT, TIMESTAMP), DOUBLE, "part");
    family.add("DATE_PART", List.of(TEXT, DURATION), DOUBLE, "partOfDuration");
    family.add("DATE_TRUNC", List.of(TEXT, TIMESTAMP), TIMESTAMP, "truncate");
    family.add("MAKE_DATE", List.of(INTEGER, INTEGER, INTEGER), DATE, "makeDate");
    family.add("CURRENT_DATE", List.of(), DATE, "today", CONTEXTUAL);
    family.add("CURRENT_TIME", List.of(), TIME, "timeOfDay", CONTEXTUAL);
    family.add("CURRENT_TIMESTAMP", List.of(), TIMESTAMP, "now", CONTEXTUAL);
    family.synonyms("CURRENT_DATE", "CURDATE");
    family.synonyms("CURRENT_TIME", "LOCALTIME");
    family.synonyms("CURRENT_TIMESTAMP", "LOCALTIMESTAMP", "NOW");
    return family;
  }

  public static BigDecimal extract(String unit, long timestamp) {
    LocalDate date = LocalDate.ofEpochDay(Casts.toDate(timestamp));
    return switch (TextFunctions.lower(unit)) {
      case "century" -> BigDecimal.valueOf((date.getYear() + 99) / 100);
      case "decade" -> BigDecimal.valueOf(date.getYear() / 10);
      case "year" -> BigDecimal.valueOf(date.getYear());
      case "isoyear" -> BigDecimal.valueOf(date.get(IsoFields.WEEK_BASED_YEAR));
      case "quarter" -> BigDecimal.valueOf((date.getMonthValue() + 2) / 3);
      case "month" -> BigDecimal.valueOf(date.getMonthValue());
      case "week" -> BigDecimal.valueOf(date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
      case "day" -> BigDecimal.valueOf(date.getDayOfMonth());
      case "doy" -> BigDecimal.valueOf(date.getDayOfYear());
      case "dow" -> BigDecimal.valueOf(date.getDayOfWeek().getValue() % 7);
      case "isodow" -> BigDecimal.valueOf(date.getDayOfWeek().getValue());
      case "epoch" -> seconds(timestamp);
      default -> extractFromDuration(unit, Math.floorMod(timestamp, MILLIS_PER_DAY));
    };
  }

  public static BigDecimal extractFromTime(String unit, int time) {
    return extractFromDuration(unit, time);
  }

  public static BigDecimal extractFromDuration(String unit, long millis) {
    return switch (TextFunctions.lower(unit)) {
      case "year", "month" -> BigDecimal.ZERO;
      case "day" -> BigDecimal.valueOf(millis / MILLIS_PER_DAY);
      case "hour" -> BigDecimal.valueOf(millis % MILLIS_PER_DAY / HOUR);
      case "minute" -> BigDecimal.valueOf(millis % HOUR / MINUTE);
      case "second" -> seconds(millis % MINUTE);
      case "millisecond", "milliseconds" -> BigDecimal.valueOf(millis % MINUTE);
      case "epoch" -> seconds(millis);
      default -> throw unknownUnit(unit);
    };
  }

  public static double part(String unit, long timestamp) {
    return extract(unit, timestamp).doubleValue();
  }

  public static double partOfDuration(String unit, long millis) {
    return extractFromDuration(unit, millis).doubleValue();
  }

  public static long truncate(String unit, long timestamp) {
    LocalDate date = LocalDate.ofEpochDay(Casts.toDate(timestamp));
    return switch (TextFunctions.lower(unit)) {
      case "decade" -> startOf(LocalDate.of(date.getYear() / 10 * 10, 1, 1));
      case "year" -> startOf(date.withDayOfYear(1));
      case "quarter" -> startOf(date.with(IsoFields.DAY_OF_QUARTER, 1));
      case "month" -> startOf(date.withDayOfMonth(1));
      case "week" -> startOf(date.with(DayOfWeek.MONDAY));
      case "day" -> startOf(date);
      case "hour" -> timestamp - Math.floorMod(timestamp, HOUR);
      case "minute" -> timestamp - Math.floorMod(timestamp, MINUTE);
      case "second" -> timestamp - Math.floorMod(timestamp, SECOND);
      default -> throw unknownUnit(unit);
    };
  }

  public static int makeDate(int year, int month, int day) {
    try {
      return DateArithmetic.checkedDate(LocalDate.of(year, month, day).toEpochDay());
    } catch (DateTimeException e) {
      throw Failures.badArgument("there is no day " + day + " in month " + month + " of " + year);
    }
  }

  public static long now(RoutineContext context) {
    return context.timeZone().convertUTCToLocal(context.startMillis());
  }

  public static int today(RoutineContext context) {
    return Casts.toDate(now(context));
  }

  public static int timeOfDay(RoutineContext context) {
    return (int) Math.floorMod(now(context), MILLIS_PER_DAY);
  }

  private static long startOf(LocalDate date) {
    return date.toEpochDay() * MILLIS_PER_DAY;
  }

  private static BigDecimal seconds(long millis) {
    return BigDecimal.valueOf(millis * 1000, 6);
  }

  private static DurocException unknownUnit(String unit) {
    return Diagnostic.error(ErrorCode.BAD_VALUE, "`" + unit + "` is not a unit of time here")
        .fix("use one such as year, quarter, month, week, day, hour, minute or second")
        .toException();
  }
}
