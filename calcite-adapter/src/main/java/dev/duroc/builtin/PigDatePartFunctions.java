package dev.duroc.builtin;

import static dev.duroc.builtin.Builtin.function;
import static dev.duroc.builtin.template.TargetDialect.BIGQUERY;
import static dev.duroc.builtin.template.TargetDialect.HIVE;
import static dev.duroc.builtin.template.TargetDialect.MYSQL;
import static dev.duroc.builtin.template.TargetDialect.SNOWFLAKE;
import static dev.duroc.builtin.template.TargetDialect.SPARK;
import static dev.duroc.builtin.template.TargetDialect.TRINO;
import static dev.duroc.builtin.type.PigType.DATETIME;
import static dev.duroc.builtin.type.PigType.INT;
import static dev.duroc.builtin.type.PigType.LONG;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.duroc.builtin.template.SqlTemplate;
import dev.duroc.builtin.template.SqlTemplates;
import java.util.List;
import org.joda.time.DateTime;
import org.joda.time.Months;
import org.joda.time.Years;

/**
 * The builtins that extract a field from a datetime, or count the whole units between two
 * datetimes.
 */
public final class PigDatePartFunctions {
  private static final SqlTemplate ELAPSED =
      SqlTemplate.of("$0 - $1")
          .withOperands(
              SqlTemplates.MILLISECONDS,
              SqlTemplates.MILLISECONDS.withOperands(SqlTemplates.SECOND));

  static final List<Builtin> BUILTINS =
      List.of(
          part("Year", "The year.")
              .inSql(SqlTemplates.extract("YEAR"))
              .example("GetYear(ToDate('2024-03-05'))", "2024"),
          part("Month", "The month, from 1 to 12.")
              .inSql(SqlTemplates.extract("MONTH"))
              .example("GetMonth(ToDate('2024-03-05'))", "3"),
          part("Day", "The day of the month.")
              .inSql(SqlTemplates.extract("DAY"))
              .example("GetDay(ToDate('2024-03-05'))", "5"),
          part("Hour", "The hour, from 0 to 23.")
              .inSql(SqlTemplates.extract("HOUR"))
              .example("GetHour(ToDate('2024-03-05T13:45:30'))", "13"),
          part("Minute", "The minute of the hour.")
              .inSql(SqlTemplates.extract("MINUTE"))
              .example("GetMinute(ToDate('2024-03-05T13:45:30'))", "45"),
          part("Second", "The second of the minute.")
              .inSql("CAST(FLOOR(EXTRACT(SECOND FROM $0)) AS {INT})")
              .example("GetSecond(ToDate('2024-03-05T13:45:30'))", "30"),
          part("MilliSecond", "The millisecond of the second.")
              .inSql(
                  SqlTemplate.of("($0 % 1000 + 1000) % 1000")
                      .in("MOD(MOD($0, 1000) + 1000, 1000)", BIGQUERY)
                      .withOperands(SqlTemplates.MILLISECONDS))
              .example("GetMilliSecond(ToDate('2024-03-05T13:45:30.250'))", "250"),
          part("Week", "The ISO week of the year.")
              .inSql(
                  SqlTemplates.extract("WEEK")
                      .in("EXTRACT(ISOWEEK FROM $0)", BIGQUERY)
                      .in("WEEKISO($0)", SNOWFLAKE)
                      .in("WEEKOFYEAR($0)", MYSQL))
              .example("GetWeek(ToDate('2024-03-05'))", "10"),
          part("WeekYear", "The year that its ISO week belongs to.")
              .inSql(
                  SqlTemplates.extract("ISOYEAR")
                      .in("EXTRACT(YEAROFWEEK FROM $0)", SPARK)
                      .in("YEAROFWEEKISO($0)", SNOWFLAKE)
                      .in("YEAR_OF_WEEK($0)", TRINO)
                      .in("YEARWEEK($0, 3) DIV 100", MYSQL)
                      .notIn(HIVE))
              .example("GetWeekYear(ToDate('2024-12-31'))", "2025"),
          between("Years", "The whole years between two datetimes.")
              .inSql(SqlTemplates.divided(SqlTemplates.MONTHS, 12))
              .example("YearsBetween(ToDate('2024-03-05'), ToDate('2021-01-01'))", "3"),
          between("Months", "The whole months between two datetimes.")
              .inSql(SqlTemplates.MONTHS)
              .example("MonthsBetween(ToDate('2024-03-05'), ToDate('2024-01-01'))", "2"),
          between("Weeks", "The whole weeks between two datetimes.")
              .inSql(SqlTemplates.divided(ELAPSED, 604_800_000))
              .example("WeeksBetween(ToDate('2024-01-20'), ToDate('2024-01-01'))", "2"),
          between("Days", "The whole days between two datetimes.")
              .inSql(SqlTemplates.divided(ELAPSED, 86_400_000))
              .example("DaysBetween(ToDate('2024-01-20'), ToDate('2024-01-01'))", "19"),
          between("Hours", "The whole hours between two datetimes.")
              .inSql(SqlTemplates.divided(ELAPSED, 3_600_000))
              .example("HoursBetween(ToDate('2024-01-02'), ToDate('2024-01-01'))", "24"),
          between("Minutes", "The whole minutes between two datetimes.")
              .inSql(SqlTemplates.divided(ELAPSED, 60_000))
              .example("MinutesBetween(ToDate('2024-01-02'), ToDate('2024-01-01'))", "1440"),
          between("Seconds", "The whole seconds between two datetimes.")
              .inSql(SqlTemplates.divided(ELAPSED, 1000))
              .example("SecondsBetween(ToDate('2024-01-02'), ToDate('2024-01-01'))", "86400"),
          between("MilliSeconds", "The milliseconds between two datetimes.")
              .inSql(SqlTemplates.divided(ELAPSED, 1))
              .example(
                  "MilliSecondsBetween(ToDate('2024-01-02'), ToDate('2024-01-01'))", "86400000"));

  private PigDatePartFunctions() {}

  private static Builtin part(String part, String description) {
    return function("Get" + part + "(datetime)", description)
        .takes(DATETIME)
        .returns(INT)
        .runs(PigDatePartFunctions.class, "get" + part);
  }

  private static Builtin between(String units, String description) {
    return function(units + "Between(later, earlier)", description)
        .takes(DATETIME, DATETIME)
        .returns(LONG)
        .runs(PigDatePartFunctions.class, "count" + units);
  }

  public static int getYear(DateTime time) {
    return time.getYear();
  }

  public static int getMonth(DateTime time) {
    return time.getMonthOfYear();
  }

  public static int getDay(DateTime time) {
    return time.getDayOfMonth();
  }

  public static int getHour(DateTime time) {
    return time.getHourOfDay();
  }

  public static int getMinute(DateTime time) {
    return time.getMinuteOfHour();
  }

  public static int getSecond(DateTime time) {
    return time.getSecondOfMinute();
  }

  public static int getMilliSecond(DateTime time) {
    return time.getMillisOfSecond();
  }

  public static int getWeek(DateTime time) {
    return time.getWeekOfWeekyear();
  }

  public static int getWeekYear(DateTime time) {
    return time.getWeekyear();
  }

  public static long countYears(DateTime end, DateTime start) {
    return Years.yearsBetween(start, end).getYears();
  }

  public static long countMonths(DateTime end, DateTime start) {
    return Months.monthsBetween(start, end).getMonths();
  }

  public static long countWeeks(DateTime end, DateTime start) {
    return countDays(end, start) / 7;
  }

  public static long countDays(DateTime end, DateTime start) {
    return MILLISECONDS.toDays(countMilliSeconds(end, start));
  }

  public static long countHours(DateTime end, DateTime start) {
    return MILLISECONDS.toHours(countMilliSeconds(end, start));
  }

  public static long countMinutes(DateTime end, DateTime start) {
    return MILLISECONDS.toMinutes(countMilliSeconds(end, start));
  }

  public static long countSeconds(DateTime end, DateTime start) {
    return MILLISECONDS.toSeconds(countMilliSeconds(end, start));
  }

  public static long countMilliSeconds(DateTime end, DateTime start) {
    return end.getMillis() - start.getMillis();
  }
}
