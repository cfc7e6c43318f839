package dev.duroc.sql.function.date;

import static dev.duroc.sql.function.base.Overload.Trait.COERCES_TEXT;
import static dev.duroc.sql.function.base.Overload.Trait.CONTEXTUAL;
import static dev.duroc.sql.function.base.Overload.Trait.MAY_BE_NULL;
import static dev.duroc.sql.function.base.TypeFamily.BIGINT;
import static dev.duroc.sql.function.base.TypeFamily.DATE;
import static dev.duroc.sql.function.base.TypeFamily.DOUBLE;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.INTERVAL;
import static dev.duroc.sql.function.base.TypeFamily.NUMERIC;
import static dev.duroc.sql.function.base.TypeFamily.REAL;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static dev.duroc.sql.function.base.TypeFamily.TIMESTAMP;
import static dev.duroc.sql.function.base.TypeFamily.TIMESTAMPTZ;

import dev.duroc.algebra.FunctionContext;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.help.FunctionCategory;
import dev.duroc.help.FunctionDoc;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sql.function.number.ArithmeticOperators;
import dev.duroc.sql.function.number.MathFunctions;
import dev.duroc.sql.function.text.NumberTemplate;
import dev.duroc.sqltype.TemporalType;
import dev.duroc.sqltype.TimeZones;
import dev.duroc.value.Interval;
import dev.duroc.value.SqlTimeZone;
import dev.duroc.value.Timestamps;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.text.ParsePosition;
import java.text.SimpleDateFormat;
import java.time.DateTimeException;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Functions that format and parse dates and numbers with a template. On a string that does not
 * match, PostgreSQL's functions fail, while MySQL's and Hive's return NULL.
 */
public final class FormattingFunctions {
  private static final String HIVE_DEFAULT = "yyyy-MM-dd HH:mm:ss";
  private static final int MAX_SCALE = 38;

  /** The decimal digits that each floating-point type is sure to keep. */
  private static final int REAL_DIGITS = 6;

  private static final int DOUBLE_DIGITS = 15;

  private FormattingFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family =
        new FunctionFamily(FormattingFunctions.class, FunctionCategory.TEMPLATES);
    family
        .function(
            "TO_CHAR(value, template)", "A date or a number formatted with a PostgreSQL template.")
        .implementedBy("toChar", List.of(TIMESTAMP, TEXT), TEXT, MAY_BE_NULL)
        .implementedBy("toChar", List.of(TIMESTAMPTZ, TEXT), TEXT, CONTEXTUAL, MAY_BE_NULL)
        .implementedBy("toChar", List.of(DATE, TEXT), TEXT, CONTEXTUAL, MAY_BE_NULL)
        .implementedBy("toChar", List.of(INTERVAL, TEXT), TEXT, MAY_BE_NULL)
        .implementedBy("toChar", List.of(NUMERIC, TEXT), TEXT)
        .implementedBy("toChar", List.of(DOUBLE, TEXT), TEXT)
        .implementedBy("toChar", List.of(REAL, TEXT), TEXT)
        .implementedBy("integerToChar", List.of(INTEGER, TEXT), TEXT)
        .implementedBy("bigintToChar", List.of(BIGINT, TEXT), TEXT)
        .example("TO_CHAR(DATE '2024-03-05', 'DD Mon YYYY')", "05 Mar 2024");
    family
        .function("TO_DATE(text [, template])", "The date parsed from the text.")
        .implementedBy("toDate", List.of(TEXT, TEXT), DATE)
        .example("TO_DATE('05/03/2024', 'DD/MM/YYYY')", "2024-03-05");
    family
        .function(
            "TO_TIMESTAMP(text, template)",
            "The instant parsed from the text, or from a number of seconds since 1970.")
        .implementedBy("toTimestamp", List.of(TEXT, TEXT), TIMESTAMPTZ, CONTEXTUAL)
        .example(
            "TO_TIMESTAMP('05/03/2024 13:45', 'DD/MM/YYYY HH24:MI')::timestamp",
            "2024-03-05 13:45:00");
    family
        .function("TO_NUMBER(text, template)", "The number parsed from the text.")
        .implementedBy("toNumber", List.of(TEXT, TEXT), NUMERIC)
        .example("TO_NUMBER('1,234.5', '9,999.9')", "1234.5");
    family
        .function("FORMAT_NUMBER(number, places)", "The number with commas between thousands.")
        .implementedBy("grouped", List.of(NUMERIC, INTEGER), TEXT)
        .implementedBy("grouped", List.of(DOUBLE, INTEGER), TEXT)
        .example("FORMAT_NUMBER(12345.678, 1)", "12,345.7");
    family
        .function(
            "DATE_FORMAT(timestamp, template)", "A date formatted with a MySQL or Hive template.")
        .implementedBy("format", List.of(TIMESTAMP, TEXT), TEXT, COERCES_TEXT)
        .example("DATE_FORMAT(DATE '2024-03-05', '%d/%m/%Y')", "05/03/2024");
    family
        .function(
            "STR_TO_DATE(text, template)",
            "The date parsed from the text, or NULL if it does not match.")
        .implementedBy("parse", List.of(TEXT, TEXT), TIMESTAMP, MAY_BE_NULL)
        .example("STR_TO_DATE('05/03/2024', '%d/%m/%Y')", "2024-03-05");
    family
        .function(
            "FROM_UNIXTIME(seconds [, template])",
            "The time that many seconds after 1970, in the session's zone.")
        .implementedBy("formatEpoch", List.of(DOUBLE, TEXT), TEXT, CONTEXTUAL)
        .optional(1)
        .example("FROM_UNIXTIME(1710000000, 'yyyy-MM')", "2024-03");
    family
        .function(
            "UNIX_TIMESTAMP([timestamp [, template]])",
            "The seconds since 1970, in the session's zone.")
        .implementedBy("parseEpoch", List.of(TEXT, TEXT), BIGINT, MAY_BE_NULL, CONTEXTUAL)
        .optional(1)
        .example("UNIX_TIMESTAMP('2024-03-05 13:45:30')", FunctionDoc.VARIES);
    return family;
  }

  public static @Nullable String toChar(long timestamp, String template) {
    return Timestamps.isFinite(timestamp)
        ? write(TemplateValue.OfTimestamp.local(timestamp), template)
        : null;
  }

  public static @Nullable String toChar(FunctionContext context, long instant, String template) {
    return Timestamps.isFinite(instant)
        ? write(TemplateValue.OfTimestamp.in(context.sqlClock().zone(), instant), template)
        : null;
  }

  public static @Nullable String toChar(FunctionContext context, int date, String template) {
    return toChar(context, ZonedFunctions.startOf(context, date), template);
  }

  public static @Nullable String toChar(Interval interval, String template) {
    return write(new TemplateValue.OfInterval(interval), template);
  }

  private static @Nullable String write(TemplateValue value, String template) {
    return template.isEmpty() ? null : DateTemplateParser.POSTGRESQL.get(template).write(value);
  }

  public static String toChar(BigDecimal number, String template) {
    return NumberTemplate.COMPILED.get(template).write(number);
  }

  public static String toChar(double number, String template) {
    return NumberTemplate.COMPILED.get(template).write(number, DOUBLE_DIGITS);
  }

  public static String toChar(float number, String template) {
    return NumberTemplate.COMPILED.get(template).write(number, REAL_DIGITS);
  }

  /** The product that {@code V} asks for must fit the number's type. */
  public static String integerToChar(int number, String template) {
    if (shifted(number, template).bitLength() >= Integer.SIZE) {
      throw FunctionErrors.integerOverflow();
    }
    return bigintToChar(number, template);
  }

  private static BigInteger shifted(long number, String template) {
    return BigInteger.TEN
        .pow(NumberTemplate.COMPILED.get(template).shift())
        .multiply(BigInteger.valueOf(number));
  }

  public static String bigintToChar(long number, String template) {
    if (shifted(number, template).bitLength() >= Long.SIZE) {
      throw FunctionErrors.bigintOverflow();
    }
    return toChar(BigDecimal.valueOf(number), template);
  }

  public static int toDate(String text, String template) {
    return Timestamps.checkedDate(read(text, template).time().toLocalDate().toEpochDay());
  }

  /** The local time in a text, whatever offset it has. */
  public static long toLocalTimestamp(String text, String template) {
    return Timestamps.of(read(text, template).time());
  }

  public static long toTimestamp(FunctionContext context, String text, String template) {
    DateTemplate.Parsed parsed = read(text, template);
    Long offset = parsed.offset();
    SqlTimeZone zone = offset == null ? context.sqlClock().zone() : TimeZones.ofOffset(offset);
    return zone.toInstant(Timestamps.of(parsed.time()));
  }

  private static DateTemplate.Parsed read(String text, String template) {
    try {
      return DateTemplateParser.POSTGRESQL.get(template).read(text);
    } catch (DateTimeException e) {
      throw Diagnostic.error(
              ErrorCode.BAD_VALUE, "cannot read `" + text + "` as `" + template + "`")
          .because(String.valueOf(e.getMessage()))
          .toException();
    }
  }

  public static BigDecimal toNumber(String text, String template) {
    return NumberTemplate.COMPILED.get(template).read(text);
  }

  public static String grouped(BigDecimal number, int places) {
    int scale = Math.max(0, Math.min(places, MAX_SCALE));
    return String.format(Locale.ROOT, "%,." + scale + "f", MathFunctions.round(number, scale));
  }

  public static String grouped(double number, int places) {
    return grouped(ArithmeticOperators.toDecimal(number), places);
  }

  /** A template with a {@code %} is MySQL's, and any other is Hive's. */
  public static String format(long timestamp, String template) {
    return template.contains("%")
        ? DateTemplateParser.MYSQL.get(template).write(TemplateValue.OfTimestamp.local(timestamp))
        : hive(template, TimeZone.getTimeZone("UTC")).format(Timestamps.toMillis(timestamp));
  }

  public static @Nullable Long parse(String text, String template) {
    DateTemplate compiled = DateTemplateParser.MYSQL.get(template);
    try {
      return Timestamps.of(compiled.read(text).time());
    } catch (DateTimeException | DurocException noSuchDate) {
      return null;
    }
  }

  public static String formatEpoch(FunctionContext context, double seconds) {
    return formatEpoch(context, seconds, HIVE_DEFAULT);
  }

  public static String formatEpoch(FunctionContext context, double seconds, String template) {
    long instant = ZonedFunctions.ofEpoch(seconds);
    return template.contains("%")
        ? format(context.sqlClock().zone().toLocal(instant), template)
        : hive(template, TimeZone.getTimeZone(context.sqlClock().zone().id()))
            .format(Timestamps.toMillis(instant));
  }

  public static @Nullable Long parseEpoch(FunctionContext context, String text) {
    return TemporalType.TIMESTAMPTZ.parse(text, context.sqlClock().zone()) instanceof Long instant
        ? ZonedFunctions.toEpoch(instant)
        : null;
  }

  @SuppressWarnings("JavaUtilDate")
  public static @Nullable Long parseEpoch(FunctionContext context, String text, String template) {
    Date instant =
        hive(template, TimeZone.getTimeZone(context.sqlClock().zone().id()))
            .parse(text, new ParsePosition(0));
    return instant == null ? null : Math.floorDiv(instant.getTime(), 1000);
  }

  /** Hive's templates are those of {@link SimpleDateFormat}. */
  @SuppressWarnings("JavaUtilDate")
  private static SimpleDateFormat hive(String template, TimeZone zone) {
    GregorianCalendar calendar = new GregorianCalendar(zone, Locale.US);
    calendar.setGregorianChange(new Date(Long.MIN_VALUE));
    calendar.setLenient(false);
    try {
      SimpleDateFormat format = new SimpleDateFormat(template, Locale.US);
      format.setCalendar(calendar);
      return format;
    } catch (IllegalArgumentException e) {
      throw FunctionErrors.badArgument(
          "`" + template + "` is not a date template: " + e.getMessage());
    }
  }
}
