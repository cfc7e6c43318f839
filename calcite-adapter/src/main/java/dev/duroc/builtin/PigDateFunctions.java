package dev.duroc.builtin;

import static dev.duroc.builtin.Builtin.function;
import static dev.duroc.builtin.Builtin.overload;
import static dev.duroc.builtin.template.TargetDialect.BIGQUERY;
import static dev.duroc.builtin.template.TargetDialect.HIVE;
import static dev.duroc.builtin.template.TargetDialect.SPARK;
import static dev.duroc.builtin.type.PigType.CHARARRAY;
import static dev.duroc.builtin.type.PigType.DATETIME;
import static dev.duroc.builtin.type.PigType.LONG;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.duroc.algebra.FunctionContext;
import dev.duroc.builtin.template.SqlTemplate;
import dev.duroc.builtin.template.SqlTemplates;
import dev.duroc.help.FunctionDoc;
import java.util.List;
import java.util.Locale;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;
import org.joda.time.Period;
import org.joda.time.chrono.ISOChronology;
import org.joda.time.format.DateTimeFormat;
import org.joda.time.format.DateTimeFormatter;
import org.joda.time.format.ISODateTimeFormat;
import org.jspecify.annotations.Nullable;

/** The builtins that parse, format and shift datetimes. */
public final class PigDateFunctions {
  private static final Class<?> HERE = PigDateFunctions.class;
  private static final int DATE_LENGTH = "2021-03-14".length();

  static final List<Builtin> BUILTINS =
      List.of(
          function("CurrentTime()", "When the statement started.")
              .returns(DATETIME)
              .runs(HERE, "now")
              .inSql(
                  SqlTemplate.of("LOCALTIMESTAMP")
                      .in("CURRENT_TIMESTAMP", SPARK, HIVE)
                      .in("CURRENT_DATETIME()", BIGQUERY))
              .example("CurrentTime()", FunctionDoc.VARIES),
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
              .inSql(SqlTemplates.INSTANT),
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
              .inSql(SqlTemplates.divided(SqlTemplates.MILLISECONDS, 1000))
              .example("ToUnixTime(ToDate('1970-01-02T00:00Z'))", "86400"),
          function("ToMilliSeconds(datetime)", "The milliseconds since 1970.")
              .takes(DATETIME)
              .returns(LONG)
              .runs(HERE, "toMillis")
              .inSql(SqlTemplates.MILLISECONDS)
              .example("ToMilliSeconds(ToDate('1970-01-01T00:01Z'))", "60000"),
          function("AddDuration(datetime, period)", "The datetime plus an ISO 8601 period.")
              .takes(DATETIME, CHARARRAY)
              .returns(DATETIME)
              .runs(HERE, "add")
              .example(
                  "AddDuration(ToDate('2024-03-05T00:00Z'), 'P1M2D')", "2024-04-07T00:00:00.000Z"),
          function("SubtractDuration(datetime, period)", "The datetime minus an ISO 8601 period.")
              .takes(DATETIME, CHARARRAY)
              .returns(DATETIME)
              .runs(HERE, "subtract")
              .example(
                  "SubtractDuration(ToDate('2024-03-05T00:00Z'), 'PT6H')",
                  "2024-03-04T18:00:00.000Z"));

  private PigDateFunctions() {}

  public static DateTime now(FunctionContext context) {
    return fromMillis(context, context.startMillis());
  }

  public static DateTime fromMillis(FunctionContext context, long millis) {
    return new DateTime(millis, context.timeZone());
  }

  public static DateTime fromIso(FunctionContext context, String text) {
    DateTime time = parseIso(context, text);
    if (time == null) {
      throw BuiltinErrors.badValue(
          BuiltinErrors.show(text) + " is not a date like 2021-03-14T09:26:53",
          "give ToDate the format, as in `ToDate(text, 'dd/MM/yyyy')`, or FILTER out such rows first");
    }
    return time;
  }

  /** Parses ISO 8601, allowing a space for the T, and keeps the text's offset. */
  static @Nullable DateTime parseIso(FunctionContext context, String text) {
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

  public static DateTime fromText(FunctionContext context, String text, String format) {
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
      throw BuiltinErrors.badValue(
          BuiltinErrors.show(text) + " is not a date in the format " + BuiltinErrors.show(format),
          "correct the format, or FILTER out such rows first, including any header line");
    }
  }

  private static DateTimeFormatter formatter(String format) {
    try {
      return DateTimeFormat.forPattern(format).withLocale(Locale.US);
    } catch (IllegalArgumentException badPattern) {
      throw BuiltinErrors.badValue(
          BuiltinErrors.show(format) + " is not a date format",
          "use letters as in `yyyy-MM-dd HH:mm:ss`, and put others in quotes, as in `\\'T\\'`");
    }
  }

  private static DateTimeZone zone(String name) {
    try {
      return DateTimeZone.forID(name);
    } catch (IllegalArgumentException unknown) {
      throw BuiltinErrors.badValue(
          "no time zone named " + BuiltinErrors.show(name),
          "write an offset such as `+05:30` or a region such as `Europe/Paris`");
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
      throw BuiltinErrors.badValue(
          "cannot move " + time + " by " + BuiltinErrors.show(duration),
          "write a duration as in ISO 8601: `P1Y2M3D` or `PT4H5M6S`");
    }
  }
}
