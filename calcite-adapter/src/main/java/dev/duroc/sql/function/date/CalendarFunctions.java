package dev.duroc.sql.function.date;

import static dev.duroc.sql.function.base.Overload.Trait.CONTEXTUAL;
import static dev.duroc.sql.function.base.Overload.Trait.READS_TEXT;
import static dev.duroc.sql.function.base.TypeFamily.BIGINT;
import static dev.duroc.sql.function.base.TypeFamily.DATE;
import static dev.duroc.sql.function.base.TypeFamily.DOUBLE;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static dev.duroc.sql.function.base.TypeFamily.TIMESTAMP;
import static dev.duroc.sql.function.date.DateFunctions.dateOf;
import static dev.duroc.sqltype.SqlValueParser.MILLIS_PER_DAY;

import dev.duroc.algebra.FunctionContext;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sql.function.number.ArithmeticOperators;
import dev.duroc.sql.function.number.MathFunctions;
import dev.duroc.sql.function.text.TextFunctions;
import dev.duroc.sqltype.DateTimeField;
import dev.duroc.value.Interval;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.time.temporal.WeekFields;
import java.util.Arrays;
import java.util.List;

/** MySQL's and Hive's functions of dates. */
public final class CalendarFunctions {
  private CalendarFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(CalendarFunctions.class, FunctionCategory.DATES);
    family
        .function("ADD_MONTHS(date, count)", "The date so many months later.")
        .runs("addMonths", List.of(TIMESTAMP, BIGINT), DATE, READS_TEXT)
        .example("ADD_MONTHS(DATE '2024-01-31', 1)", "2024-02-29");
    family
        .function("LAST_DAY(date)", "The last day of its month.")
        .runs("lastDay", List.of(TIMESTAMP), DATE, READS_TEXT)
        .example("LAST_DAY(DATE '2024-02-05')", "2024-02-29");
    family
        .function("NEXT_DAY(date, weekday)", "The first such weekday after the date.")
        .runs("nextDay", List.of(TIMESTAMP, TEXT), DATE, READS_TEXT)
        .example("NEXT_DAY(DATE '2024-03-05', 'Monday')", "2024-03-11");
    family
        .function(
            "MONTHS_BETWEEN(later, earlier)", "The months between two dates, with a fraction.")
        .runs("monthsBetween", List.of(TIMESTAMP, TIMESTAMP), DOUBLE, READS_TEXT)
        .example("MONTHS_BETWEEN(DATE '2024-03-05', DATE '2024-01-05')", "2");
    family.overloads("TRUNC").runs("truncate", List.of(TIMESTAMP, TEXT), DATE);
    family
        .function("DAYNAME(date)", "The name of the day.")
        .runs("dayName", List.of(TIMESTAMP), TEXT, READS_TEXT)
        .example("DAYNAME(DATE '2024-03-05')", "Tuesday");
    family
        .function("MONTHNAME(date)", "The name of the month.")
        .runs("monthName", List.of(TIMESTAMP), TEXT, READS_TEXT)
        .example("MONTHNAME(DATE '2024-03-05')", "March");
    family
        .function("WEEKDAY(date)", "The day of the week, from 0 for Monday.")
        .runs("weekday", List.of(TIMESTAMP), INTEGER, READS_TEXT)
        .example("WEEKDAY(DATE '2024-03-05')", "1");
    family
        .function("WEEK(date)", "The week of the year.")
        .runs("week", List.of(TIMESTAMP), INTEGER, READS_TEXT)
        .example("WEEK(DATE '2024-03-05')", "9");
    family
        .function("TIMESTAMPADD(unit, count, timestamp)", "The timestamp so many units later.")
        .runs("add", List.of(TEXT, BIGINT, TIMESTAMP), TIMESTAMP, READS_TEXT)
        .example("TIMESTAMPADD(HOUR, 2, TIMESTAMP '2024-03-05 13:45:30')", "2024-03-05 15:45:30");
    family
        .function("TIMESTAMPDIFF(unit, earlier, later)", "The whole units between two timestamps.")
        .runs("unitsBetween", List.of(TEXT, TIMESTAMP, TIMESTAMP), BIGINT, READS_TEXT)
        .example("TIMESTAMPDIFF(MONTH, DATE '2024-01-01', DATE '2024-03-05')", "2");
    family
        .overloads("UNIX_TIMESTAMP")
        .runs("toEpoch", List.of(TIMESTAMP), BIGINT, CONTEXTUAL)
        .runs("toEpoch", List.of(), BIGINT, CONTEXTUAL);
    family.overloads("TO_TIMESTAMP").runs("fromEpoch", List.of(DOUBLE), TIMESTAMP, CONTEXTUAL);
    return family;
  }

  /** As in Hive, the last day of one month leads to the last day of the other. */
  public static int addMonths(long timestamp, long months) {
    long sum =
        DateArithmetic.plus(timestamp, new Interval(ArithmeticOperators.narrow(months), 0, 0));
    return isLastDay(timestamp) ? lastDay(sum) : SqlCasts.toDate(sum);
  }

  public static int lastDay(long timestamp) {
    return (int) dateOf(timestamp).with(TemporalAdjusters.lastDayOfMonth()).toEpochDay();
  }

  public static int nextDay(long timestamp, String name) {
    DayOfWeek day =
        Arrays.stream(DayOfWeek.values())
            .filter(each -> name.length() >= 2 && each.name().startsWith(TextFunctions.upper(name)))
            .findFirst()
            .orElseThrow(
                () -> FunctionErrors.badArgument("`" + name + "` is not a day of the week"));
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
    return SqlCasts.toDate(DateFunctions.truncate(name, timestamp));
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
        timestamp,
        IntervalFunctions.checked(() -> DateTimeField.named(unit).times((double) count)));
  }

  public static long unitsBetween(String unit, long from, long to) {
    DateTimeField part = DateTimeField.named(unit);
    if (part == DateTimeField.MICROSECOND) {
      return (to - from) * 1000;
    }
    Interval one = part.times(1);
    return one.months() == 0
        ? (to - from) / one.length()
        : IntervalFunctions.age(to, from).months() / one.months();
  }

  public static long toEpoch(FunctionContext context) {
    return context.startMillis() / 1000;
  }

  public static long toEpoch(FunctionContext context, long timestamp) {
    return Math.floorDiv(context.timeZone().convertLocalToUTC(timestamp, false), 1000);
  }

  public static long fromEpoch(FunctionContext context, double seconds) {
    long utc = DateArithmetic.checkedTimestamp(SqlCasts.toBigint(seconds * 1000));
    return DateArithmetic.checkedTimestamp(context.timeZone().convertUTCToLocal(utc));
  }

  private static boolean isLastDay(long timestamp) {
    return lastDay(timestamp) == SqlCasts.toDate(timestamp);
  }
}
