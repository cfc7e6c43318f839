package dev.duroc.builtin;

import static dev.duroc.builtin.Builtin.function;
import static dev.duroc.builtin.Builtin.overload;
import static dev.duroc.builtin.form.Dialect.BIGQUERY;
import static dev.duroc.builtin.form.Dialect.HIVE;
import static dev.duroc.builtin.form.Dialect.MYSQL;
import static dev.duroc.builtin.form.Dialect.SNOWFLAKE;
import static dev.duroc.builtin.form.Dialect.SPARK;
import static dev.duroc.builtin.form.Dialect.TRINO;
import static dev.duroc.builtin.type.PigType.CHARARRAY;
import static dev.duroc.builtin.type.PigType.DATETIME;
import static dev.duroc.builtin.type.PigType.INT;
import static dev.duroc.builtin.type.PigType.LONG;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.duroc.algebra.RoutineContext;
import dev.duroc.builtin.form.Forms;
import dev.duroc.builtin.form.SqlForm;
import dev.duroc.help.Help;
import java.util.List;
import java.util.Locale;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;
import org.joda.time.Months;
import org.joda.time.Period;
import org.joda.time.Years;
import org.joda.time.chrono.ISOChronology;
import org.joda.time.format.DateTimeFormat;
import org.joda.time.format.DateTimeFormatter;
import org.joda.time.format.ISODateTimeFormat;
import org.jspecify.annotations.Nullable;

/** The builtins that work on datetimes. A difference is the first less the second, truncated. */
public final class DateFunctions {
  private static final Class<?> HERE = DateFunctions.class;
  private static final int DATE_LENGTH = "2021-03-14".length();

  private static final SqlForm ELAPSED =
      SqlForm.of("$0 - $1").over(Forms.MILLISECONDS, Forms.MILLISECONDS.over(Forms.SECOND));

  static final List<Builtin> BUILTINS =
      List.of(
          function("CurrentTime()", "When the statement started.")
              .returns(DATETIME)
              .runs(HERE, "now")
              .inSql(
                  SqlForm.of("LOCALTIMESTAMP")
                      .in("CURRENT_TIMESTAMP", SPARK, HIVE)
                      .in("CURRENT_DATETIME()", BIGQUERY))
              .example("CurrentTime()", Help.VARIES),
          function(
                  "ToDate(text [, format [, zone]])",
                  "A datetime from ISO text, from text in a format, or from milliseconds.")
              .takes(CHARARRAY)
              .returns(DATETIME)
              .runs(HERE, "fromIso")
              .example("ToDate('05/03/2024', 'dd/MM/yyyy', 'UTC')", "2024-03-05T00:00:00.000Z"),
          overload("ToDate")
              .takes(LONG)
              .returns(DATETIME)
              .runs(HERE, "fromMillis")
              .inSql(Forms.INSTANT),
          overload("ToDate").takes(CHARARRAY, CHARARRAY).returns(DATETIME).runs(HERE, "fromText"),
          overload("ToDate")
              .takes(CHARARRAY, CHARARRAY, CHARARRAY)
              .returns(DATETIME)
              .runs(HERE, "fromTextInZone"),
          function("ToString(datetime [, format])", "A datetime as text.")
              .takes(DATETIME)
              .returns(CHARARRAY)
              .runs(HERE, "toIso")
              .example("ToString(ToDate('2024-03-05'), 'dd/MM/yyyy')", "05/03/2024"),
          overload("ToString").takes(DATETIME, CHARARRAY).returns(CHARARRAY).runs(HERE, "toText"),
          function("ToUnixTime(datetime)", "The seconds since 1970.")
              .takes(DATETIME)
              .returns(LONG)
              .runs(HERE, "toSeconds")
              .inSql(Forms.divided(Forms.MILLISECONDS, 1000))
              .example("ToUnixTime(ToDate('1970-01-02T00:00Z'))", "86400"),
          function("ToMilliSeconds(datetime)", "The milliseconds since 1970.")
              .takes(DATETIME)
              .returns(LONG)
              .runs(HERE, "toMillis")
              .inSql(Forms.MILLISECONDS)
              .example("ToMilliSeconds(ToDate('1970-01-01T00:01Z'))", "60000"),
          function("AddDuration(datetime, period)", "The datetime an ISO period later.")
              .takes(DATETIME, CHARARRAY)
              .returns(DATETIME)
              .runs(HERE, "add")
              .example(
                  "AddDuration(ToDate('2024-03-05T00:00Z'), 'P1M2D')", "2024-04-07T00:00:00.000Z"),
          function("SubtractDuration(datetime, period)", "The datetime an ISO period earlier.")
              .takes(DATETIME, CHARARRAY)
              .returns(DATETIME)
              .runs(HERE, "subtract")
              .example(
                  "SubtractDuration(ToDate('2024-03-05T00:00Z'), 'PT6H')",
                  "2024-03-04T18:00:00.000Z"),
          part("Year", "The year.")
              .inSql(Forms.extract("YEAR"))
              .example("GetYear(ToDate('2024-03-05'))", "2024"),
          part("Month", "The month, from 1 to 12.")
              .inSql(Forms.extract("MONTH"))
              .example("GetMonth(ToDate('2024-03-05'))", "3"),
          part("Day", "The day of the month.")
              .inSql(Forms.extract("DAY"))
              .example("GetDay(ToDate('2024-03-05'))", "5"),
          part("Hour", "The hour, from 0 to 23.")
              .inSql(Forms.extract("HOUR"))
              .example("GetHour(ToDate('2024-03-05T13:45:30'))", "13"),
          part("Minute", "The minute of the hour.")
              .inSql(Forms.extract("MINUTE"))
              .example("GetMinute(ToDate('2024-03-05T13:45:30'))", "45"),
          part("Second", "The second of the minute.")
              .inSql("CAST(FLOOR(EXTRACT(SECOND FROM $0)) AS {INT})")
              .example("GetSecond(ToDate('2024-03-05T13:45:30'))", "30"),
          part("MilliSecond", "The millisecond of the second.")
              .inSql(
                  SqlForm.of("($0 % 1000 + 1000) % 1000")
                      .in("MOD(MOD($0, 1000) + 1000, 1000)", BIGQUERY)
                      .over(Forms.MILLISECONDS))
              .example("GetMilliSecond(ToDate('2024-03-05T13:45:30.250'))", "250"),
          part("Week", "The ISO week of the year.")
              .inSql(
                  Forms.extract("WEEK")
                      .in("EXTRACT(ISOWEEK FROM $0)", BIGQUERY)
                      .in("WEEKISO($0)", SNOWFLAKE)
                      .in("WEEKOFYEAR($0)", MYSQL))
              .example("GetWeek(ToDate('2024-03-05'))", "10"),
          part("WeekYear", "The year that its ISO week belongs to.")
              .inSql(
                  Forms.extract("ISOYEAR")
                      .in("EXTRACT(YEAROFWEEK FROM $0)", SPARK)
                      .in("YEAROFWEEKISO($0)", SNOWFLAKE)
                      .in("YEAR_OF_WEEK($0)", TRINO)
                      .in("YEARWEEK($0, 3) DIV 100", MYSQL)
                      .notIn(HIVE))
              .example("GetWeekYear(ToDate('2024-12-31'))", "2025"),
          between("Years", "The whole years between two datetimes.")
              .inSql(Forms.divided(Forms.MONTHS, 12))
              .example("YearsBetween(ToDate('2024-03-05'), ToDate('2021-01-01'))", "3"),
          between("Months", "The whole months between two datetimes.")
              .inSql(Forms.MONTHS)
              .example("MonthsBetween(ToDate('2024-03-05'), ToDate('2024-01-01'))", "2"),
          between("Weeks", "The whole weeks between two datetimes.")
              .inSql(Forms.divided(ELAPSED, 604_800_000))
              .example("WeeksBetween(ToDate('2024-01-20'), ToDate('2024-01-01'))", "2"),
          between("Days", "The whole days between two datetimes.")
              .inSql(Forms.divided(ELAPSED, 86_400_000))
              .example("DaysBetween(ToDate('2024-01-20'), ToDate('2024-01-01'))", "19"),
          between("Hours", "The whole hours between two datetimes.")
              .inSql(Forms.divided(ELAPSED, 3_600_000))
              .example("HoursBetween(ToDate('2024-01-02'), ToDate('2024-01-01'))", "24"),
          between("Minutes", "The whole minutes between two datetimes.")
              .inSql(Forms.divided(ELAPSED, 60_000))
              .example("MinutesBetween(ToDate('2024-01-02'), ToDate('2024-01-01'))", "1440"),
          between("Seconds", "The whole seconds between two datetimes.")
              .inSql(Forms.divided(ELAPSED, 1000))
              .example("SecondsBetween(ToDate('2024-01-02'), ToDate('2024-01-01'))", "86400"),
          between("MilliSeconds", "The milliseconds between two datetimes.")
              .inSql(Forms.divided(ELAPSED, 1))
              .example(
                  "MilliSecondsBetween(ToDate('2024-01-02'), ToDate('2024-01-01'))", "86400000"));

  private DateFunctions() {}

  private static Builtin part(String part, String meaning) {
    return function("Get" + part + "(datetime)", meaning)
        .takes(DATETIME)
        .returns(INT)
        .runs(HERE, "get" + part);
  }

  private static Builtin between(String units, String meaning) {
    return function(units + "Between(later, earlier)", meaning)
        .takes(DATETIME, DATETIME)
        .returns(LONG)
        .runs(HERE, "count" + units);
  }

  public static DateTime now(RoutineContext context) {
    return fromMillis(context, context.startMillis());
  }

  public static DateTime fromMillis(RoutineContext context, long millis) {
    return new DateTime(millis, context.timeZone());
  }

  public static DateTime fromIso(RoutineContext context, String text) {
    DateTime time = parseIso(context, text);
    if (time == null) {
      throw Failures.badValue(
          Failures.show(text) + " is not a date like 2021-03-14T09:26:53",
          "give ToDate the format, as in `ToDate(text, 'dd/MM/yyyy')`, or FILTER out such rows first");
    }
    return time;
  }

  /** Reads ISO 8601, with a space allowed for the T, and keeps the offset that the text gives. */
  static @Nullable DateTime parseIso(RoutineContext context, String text) {
    boolean spaced = text.length() > DATE_LENGTH && text.charAt(DATE_LENGTH) == ' ';
    try {
      return ISODateTimeFormat.dateOptionalTimeParser()
          .withOffsetParsed()
          .withChronology(ISOChronology.getInstance(context.timeZone()))
          .parseDateTime(
              spaced
                  ? text.substring(0, DATE_LENGTH) + 'T' + text.substring(DATE_LENGTH + 1)
                  : text);
    } catch (IllegalArgumentException | ArithmeticException notADate) {
      return null;
    }
  }

  public static DateTime fromText(RoutineContext context, String text, String format) {
    return parse(text, format, context.timeZone());
  }

  public static DateTime fromTextInZone(String text, String format, String zone) {
    return parse(text, format, zone(zone));
  }

  private static DateTime parse(String text, String format, DateTimeZone zone) {
    DateTimeFormatter formatter = formatter(format).withZone(zone);
    try {
      return formatter.parseDateTime(text);
    } catch (IllegalArgumentException | ArithmeticException notADate) {
      throw Failures.badValue(
          Failures.show(text) + " is not a date in the format " + Failures.show(format),
          "correct the format, or FILTER out such rows first, a header line among them");
    }
  }

  private static DateTimeFormatter formatter(String format) {
    try {
      return DateTimeFormat.forPattern(format).withLocale(Locale.US);
    } catch (IllegalArgumentException badPattern) {
      throw Failures.badValue(
          Failures.show(format) + " is not a date format",
          "use letters as in `yyyy-MM-dd HH:mm:ss`, and put others in quotes, as in `\\'T\\'`");
    }
  }

  private static DateTimeZone zone(String name) {
    try {
      return DateTimeZone.forID(name);
    } catch (IllegalArgumentException unknown) {
      throw Failures.badValue(
          "no time zone named " + Failures.show(name),
          "write an offset such as `+05:30` or a place such as `Europe/Paris`");
    }
  }

  public static String toIso(DateTime time) {
    return time.toString();
  }

  public static String toText(DateTime time, String format) {
    return formatter(format).print(time);
  }

  public static long toSeconds(DateTime time) {
    return MILLISECONDS.toSeconds(time.getMillis());
  }

  public static long toMillis(DateTime time) {
    return time.getMillis();
  }

  public static DateTime add(DateTime time, String duration) {
    return shift(time, duration, 1);
  }

  public static DateTime subtract(DateTime time, String duration) {
    return shift(time, duration, -1);
  }

  private static DateTime shift(DateTime time, String duration, int sign) {
    try {
      return time.withPeriodAdded(Period.parse(duration), sign);
    } catch (IllegalArgumentException | ArithmeticException notADuration) {
      throw Failures.badValue(
          "cannot move " + time + " by " + Failures.show(duration),
          "write a duration as in ISO 8601: `P1Y2M3D` or `PT4H5M6S`");
    }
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
