package dev.duroc.sql.function.date;

import static dev.duroc.sql.function.base.Overload.Trait.CONTEXTUAL;
import static dev.duroc.sql.function.base.Overload.Trait.READS_TEXT;
import static dev.duroc.sql.function.base.ValueKind.BIGINT;
import static dev.duroc.sql.function.base.ValueKind.DATE;
import static dev.duroc.sql.function.base.ValueKind.DOUBLE;
import static dev.duroc.sql.function.base.ValueKind.INTEGER;
import static dev.duroc.sql.function.base.ValueKind.TEXT;
import static dev.duroc.sql.function.base.ValueKind.TIMESTAMP;
import static dev.duroc.sql.function.date.DateFunctions.dateOf;
import static dev.duroc.sqltext.ValueReader.MILLIS_PER_DAY;

import dev.duroc.algebra.RoutineContext;
import dev.duroc.sql.function.base.Failures;
import dev.duroc.sql.function.base.Overload;
import dev.duroc.sql.function.cast.Casts;
import dev.duroc.sql.function.number.Arithmetic;
import dev.duroc.sql.function.number.MathFunctions;
import dev.duroc.sql.function.text.TextFunctions;
import dev.duroc.sqltext.TimePart;
import dev.duroc.value.Interval;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.time.temporal.WeekFields;
import java.util.Arrays;
import java.util.List;

/** MySQL's and Hive's functions of dates, and the functions that cross time zones. */
public final class CalendarFunctions {
  private CalendarFunctions() {}

  public static Overload.Family family() {
    Overload.Family family = new Overload.Family(CalendarFunctions.class);
    family.add("ADD_MONTHS", List.of(TIMESTAMP, BIGINT), DATE, "addMonths", READS_TEXT);
    family.add("LAST_DAY", List.of(TIMESTAMP), DATE, "lastDay", READS_TEXT);
    family.add("NEXT_DAY", List.of(TIMESTAMP, TEXT), DATE, "nextDay", READS_TEXT);
    family.add(
        "MONTHS_BETWEEN", List.of(TIMESTAMP, TIMESTAMP), DOUBLE, "monthsBetween", READS_TEXT);
    family.add("TRUNC", List.of(TIMESTAMP, TEXT), DATE, "truncate");
    family.add("DAYNAME", List.of(TIMESTAMP), TEXT, "dayName", READS_TEXT);
    family.add("MONTHNAME", List.of(TIMESTAMP), TEXT, "monthName", READS_TEXT);
    family.add("WEEKDAY", List.of(TIMESTAMP), INTEGER, "weekday", READS_TEXT);
    family.add("WEEK", List.of(TIMESTAMP), INTEGER, "week", READS_TEXT);
    family.add("TIMESTAMPADD", List.of(TEXT, BIGINT, TIMESTAMP), TIMESTAMP, "add", READS_TEXT);
    family.add(
        "TIMESTAMPDIFF", List.of(TEXT, TIMESTAMP, TIMESTAMP), BIGINT, "unitsBetween", READS_TEXT);
    family.add("UNIX_TIMESTAMP", List.of(TIMESTAMP), BIGINT, "toEpoch", CONTEXTUAL);
    family.add("UNIX_TIMESTAMP", List.of(), BIGINT, "toEpoch", CONTEXTUAL);
    family.add("TO_TIMESTAMP", List.of(DOUBLE), TIMESTAMP, "fromEpoch", CONTEXTUAL);
    family.add("CONVERT_TZ", List.of(TIMESTAMP, TEXT, TEXT), TIMESTAMP, "convert", READS_TEXT);
    family.add("FROM_UTC_TIMESTAMP", List.of(TIMESTAMP, TEXT), TIMESTAMP, "fromUtc", READS_TEXT);
    family.add("TO_UTC_TIMESTAMP", List.of(TIMESTAMP, TEXT), TIMESTAMP, "toUtc", READS_TEXT);
    return family;
  }

  /** As in Hive, the last day of one month leads to the last day of the other. */
  public static int addMonths(long timestamp, long months) {
    long sum = DateArithmetic.plus(timestamp, new Interval(Arithmetic.narrow(months), 0, 0));
    return isLastDay(timestamp) ? lastDay(sum) : Casts.toDate(sum);
  }

  public static int lastDay(long timestamp) {
    return (int) dateOf(timestamp).with(TemporalAdjusters.lastDayOfMonth()).toEpochDay();
  }

  public static int nextDay(long timestamp, String name) {
    DayOfWeek day =
        Arrays.stream(DayOfWeek.values())
            .filter(each -> name.length() >= 2 && each.name().startsWith(TextFunctions.upper(name)))
            .findFirst()
            .orElseThrow(() -> Failures.badArgument("`" + name + "` is not a day of the week"));
    return DateArithmetic.checkedDate(
        dateOf(timestamp).with(TemporalAdjusters.next(day)).toEpochDay());
  }

  /** Whole for the same day of two months, or the last of both; else a month counts 31 days. */
  public static double monthsBetween(long later, long earlier) {
    LocalDate to = dateOf(later);
    LocalDate from = dateOf(earlier);
    long months = ChronoUnit.MONTHS.between(from.withDayOfMonth(1), to.withDayOfMonth(1));
    int days = to.getDayOfMonth() - from.getDayOfMonth();
    if (days == 0 || (isLastDay(later) && isLastDay(earlier))) {
      return (double) months;
    }
    long millis = Math.floorMod(later, MILLIS_PER_DAY) - Math.floorMod(earlier, MILLIS_PER_DAY);
    return MathFunctions.round((double) months + (days + (double) millis / MILLIS_PER_DAY) / 31, 8);
  }

  public static int truncate(long timestamp, String unit) {
    String name =
        switch (TextFunctions.upper(unit)) {
          case "YYYY", "YY" -> "year";
          case "Q" -> "quarter";
          case "MM" -> "month";
          default -> unit;
        };
    return Casts.toDate(DateFunctions.truncate(name, timestamp));
  }

  public static String dayName(long timestamp) {
    return TextFunctions.initcap(dateOf(timestamp).getDayOfWeek().name());
  }

  public static String monthName(long timestamp) {
    return TextFunctions.initcap(dateOf(timestamp).getMonth().name());
  }

  /** Monday is 0. */
  public static int weekday(long timestamp) {
    return dateOf(timestamp).getDayOfWeek().getValue() - 1;
  }

  /** As in MySQL, week 1 starts on the year's first Sunday. */
  public static int week(long timestamp) {
    return dateOf(timestamp).get(WeekFields.of(DayOfWeek.SUNDAY, 7).weekOfYear());
  }

  public static long add(String unit, long count, long timestamp) {
    return DateArithmetic.plus(
        timestamp, Intervals.checked(() -> TimePart.named(unit).times((double) count)));
  }

  public static long unitsBetween(String unit, long from, long to) {
    TimePart part = TimePart.named(unit);
    if (part == TimePart.MICROSECOND) {
      return (to - from) * 1000;
    }
    Interval one = part.times(1);
    return one.months() == 0
        ? (to - from) / one.length()
        : Intervals.age(to, from).months() / one.months();
  }

  public static long toEpoch(RoutineContext context) {
    return context.startMillis() / 1000;
  }

  public static long toEpoch(RoutineContext context, long timestamp) {
    return Math.floorDiv(context.timeZone().convertLocalToUTC(timestamp, false), 1000);
  }

  public static long fromEpoch(RoutineContext context, double seconds) {
    long utc = DateArithmetic.checkedTimestamp(Casts.toBigint(seconds * 1000));
    return DateArithmetic.checkedTimestamp(context.timeZone().convertUTCToLocal(utc));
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

  private static ZoneId zone(String name) {
    try {
      return ZoneId.of(name, ZoneId.SHORT_IDS);
    } catch (DateTimeException e) {
      throw Failures.badArgument(
          "`" + name + "` is not a time zone such as `Europe/Paris`, `UTC` or `+02:00`");
    }
  }

  private static boolean isLastDay(long timestamp) {
    return lastDay(timestamp) == Casts.toDate(timestamp);
  }
}
