package dev.duroc.sql.function.date;

import static dev.duroc.sql.function.base.Overload.Trait.COERCES_TEXT;
import static dev.duroc.sql.function.base.Overload.Trait.CONTEXTUAL;
import static dev.duroc.sql.function.base.TypeFamily.BIGINT;
import static dev.duroc.sql.function.base.TypeFamily.DATE;
import static dev.duroc.sql.function.base.TypeFamily.DOUBLE;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static dev.duroc.sql.function.base.TypeFamily.TIMESTAMP;
import static dev.duroc.value.Timestamps.MICROS_PER_DAY;
import static dev.duroc.value.Timestamps.toLocalDate;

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
import dev.duroc.value.Timestamps;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.time.temporal.WeekFields;
import java.util.Arrays;
import java.util.List;

/** The date functions of MySQL and Hive. */
public final class CalendarFunctions {
  private CalendarFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(CalendarFunctions.class, FunctionCategory.DATES);
    family
        .function("ADD_MONTHS(date, count)", "The date that many months later.")
        .implementedBy("addMonths", List.of(TIMESTAMP, BIGINT), DATE, COERCES_TEXT)
        .example("ADD_MONTHS(DATE '2024-01-31', 1)", "2024-02-29");
    family
        .function("LAST_DAY(date)", "The last day of its month.")
        .implementedBy("lastDay", List.of(TIMESTAMP), DATE, COERCES_TEXT)
        .example("LAST_DAY(DATE '2024-02-05')", "2024-02-29");
    family
        .function("NEXT_DAY(date, weekday)", "The first such weekday after the date.")
        .implementedBy("nextDay", List.of(TIMESTAMP, TEXT), DATE, COERCES_TEXT)
        .example("NEXT_DAY(DATE '2024-03-05', 'Monday')", "2024-03-11");
    family
        .function(
            "MONTHS_BETWEEN(later, earlier)", "The months between two dates, with a fraction.")
        .implementedBy("monthsBetween", List.of(TIMESTAMP, TIMESTAMP), DOUBLE, COERCES_TEXT)
        .example("MONTHS_BETWEEN(DATE '2024-03-05', DATE '2024-01-05')", "2");
    family.overloads("TRUNC").implementedBy("truncate", List.of(TIMESTAMP, TEXT), DATE);
    family
        .function("DAYNAME(date)", "The name of the day.")
        .implementedBy("dayName", List.of(TIMESTAMP), TEXT, COERCES_TEXT)
        .example("DAYNAME(DATE '2024-03-05')", "Tuesday");
    family
        .function("MONTHNAME(date)", "The name of the month.")
        .implementedBy("monthName", List.of(TIMESTAMP), TEXT, COERCES_TEXT)
        .example("MONTHNAME(DATE '2024-03-05')", "March");
    family
        .function("WEEKDAY(date)", "The day of the week, from 0 for Monday.")
        .implementedBy("weekday", List.of(TIMESTAMP), INTEGER, COERCES_TEXT)
        .example("WEEKDAY(DATE '2024-03-05')", "1");
    family
        .function("WEEK(date)", "The week of the year.")
        .implementedBy("week", List.of(TIMESTAMP), INTEGER, COERCES_TEXT)
        .example("WEEK(DATE '2024-03-05')", "9");
    family
        .function("TIMESTAMPADD(unit, count, timestamp)", "The timestamp that many units later.")
        .implementedBy("add", List.of(TEXT, BIGINT, TIMESTAMP), TIMESTAMP, COERCES_TEXT)
        .example("TIMESTAMPADD(HOUR, 2, TIMESTAMP '2024-03-05 13:45:30')", "2024-03-05 15:45:30");
    family
        .function(
            "TIMESTAMPDIFF(unit, earlier, later)",
            "The number of complete units between two timestamps.")
        .implementedBy("unitsBetween", List.of(TEXT, TIMESTAMP, TIMESTAMP), BIGINT, COERCES_TEXT)
        .example("TIMESTAMPDIFF(MONTH, DATE '2024-01-01', DATE '2024-03-05')", "2");
    family
        .overloads("UNIX_TIMESTAMP")
        .implementedBy("toEpoch", List.of(TIMESTAMP), BIGINT, CONTEXTUAL)
        .implementedBy("toEpoch", List.of(), BIGINT, CONTEXTUAL);
    return family;
  }

  /**
   * Adds months. As in Hive, the last day of a month maps to the last day of the resulting month.
   */
  public static int addMonths(long timestamp, long months) {
    long sum =
        DateArithmetic.plus(timestamp, new Interval(ArithmeticOperators.narrow(months), 0, 0));
    return isLastDay(timestamp) ? lastDay(sum) : SqlCasts.toDate(sum);
  }

  public static int lastDay(long timestamp) {
    return (int) toLocalDate(timestamp).with(TemporalAdjusters.lastDayOfMonth()).toEpochDay();
  }

  public static int nextDay(long timestamp, String name) {
    DayOfWeek day =
        Arrays.stream(DayOfWeek.values())
            .filter(each -> name.length() >= 2 && each.name().startsWith(TextFunctions.upper(name)))
            .findFirst()
            .orElseThrow(
                () -> FunctionErrors.badArgument("`" + name + "` is not a day of the week"));
    return Timestamps.checkedDate(
        toLocalDate(timestamp).with(TemporalAdjusters.next(day)).toEpochDay());
  }

  /**
   * The months between two dates: an integer if they fall on the same day of the month, or both on
   * the last day; otherwise the fraction assumes a 31-day month.
   */
  public static double monthsBetween(long later, long earlier) {
    LocalDate to = toLocalDate(later);
    LocalDate from = toLocalDate(earlier);
    long months = ChronoUnit.MONTHS.between(from.withDayOfMonth(1), to.withDayOfMonth(1));
    int days = to.getDayOfMonth() - from.getDayOfMonth();
    if (days == 0 || (isLastDay(later) && isLastDay(earlier))) {
      return (double) months;
    }
    long micros = Math.floorMod(later, MICROS_PER_DAY) - Math.floorMod(earlier, MICROS_PER_DAY);
    return MathFunctions.round((double) months + (days + (double) micros / MICROS_PER_DAY) / 31, 8);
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
    return TextFunctions.initcap(toLocalDate(timestamp).getDayOfWeek().name());
  }

  public static String monthName(long timestamp) {
    return TextFunctions.initcap(toLocalDate(timestamp).getMonth().name());
  }

  /** Monday is 0. */
  public static int weekday(long timestamp) {
    return toLocalDate(timestamp).getDayOfWeek().getValue() - 1;
  }

  /** As in MySQL, week 1 starts on the year's first Sunday. */
  public static int week(long timestamp) {
    return toLocalDate(timestamp).get(WeekFields.of(DayOfWeek.SUNDAY, 7).weekOfYear());
  }

  public static long add(String unit, long count, long timestamp) {
    return DateArithmetic.plus(
        timestamp, IntervalFunctions.checked(() -> DateTimeField.named(unit).times(count)));
  }

  public static long unitsBetween(String unit, long from, long to) {
    DateTimeField part = DateTimeField.named(unit);
    Interval one = part.times(1);
    return one.months() == 0
        ? DateArithmetic.microsBetween(to, from) / one.length()
        : IntervalFunctions.age(to, from).months() / one.months();
  }

  public static long toEpoch(FunctionContext context) {
    return context.startMillis() / 1000;
  }

  public static long toEpoch(FunctionContext context, long timestamp) {
    return ZonedFunctions.toEpoch(context.sqlClock().zone().toInstant(timestamp));
  }

  private static boolean isLastDay(long timestamp) {
    return lastDay(timestamp) == SqlCasts.toDate(timestamp);
  }
}
