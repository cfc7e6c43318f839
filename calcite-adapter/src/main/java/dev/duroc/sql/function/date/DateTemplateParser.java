package dev.duroc.sql.function.date;

import static java.time.temporal.ChronoField.ALIGNED_WEEK_OF_MONTH;
import static java.time.temporal.ChronoField.ALIGNED_WEEK_OF_YEAR;
import static java.time.temporal.ChronoField.AMPM_OF_DAY;
import static java.time.temporal.ChronoField.CLOCK_HOUR_OF_AMPM;
import static java.time.temporal.ChronoField.DAY_OF_MONTH;
import static java.time.temporal.ChronoField.DAY_OF_WEEK;
import static java.time.temporal.ChronoField.DAY_OF_YEAR;
import static java.time.temporal.ChronoField.ERA;
import static java.time.temporal.ChronoField.HOUR_OF_DAY;
import static java.time.temporal.ChronoField.MINUTE_OF_HOUR;
import static java.time.temporal.ChronoField.MONTH_OF_YEAR;
import static java.time.temporal.ChronoField.OFFSET_SECONDS;
import static java.time.temporal.ChronoField.SECOND_OF_DAY;
import static java.time.temporal.ChronoField.SECOND_OF_MINUTE;
import static java.time.temporal.ChronoField.YEAR;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.sql.function.base.CompiledPatternCache;
import dev.duroc.sql.function.date.DateTemplate.Digits;
import dev.duroc.sql.function.date.DateTemplate.Fraction;
import dev.duroc.sql.function.date.DateTemplate.Literal;
import dev.duroc.sql.function.date.DateTemplate.Name;
import dev.duroc.sql.function.date.DateTemplate.Offset;
import dev.duroc.sql.function.date.DateTemplate.OutputOnly;
import dev.duroc.sql.function.date.DateTemplate.Part;
import dev.duroc.sql.function.date.DateTemplate.Suffix;
import dev.duroc.sql.function.text.TextFunctions;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.temporal.IsoFields;
import java.time.temporal.JulianFields;
import java.time.temporal.TemporalField;
import java.time.temporal.WeekFields;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * Parses a {@link DateTemplate} from PostgreSQL's format codes, such as {@code YYYY-MM}, or from
 * MySQL's.
 */
public final class DateTemplateParser {
  static final TemporalField DAY_FROM_SUNDAY = WeekFields.SUNDAY_START.dayOfWeek();

  public static final CompiledPatternCache<String, DateTemplate> POSTGRESQL =
      new CompiledPatternCache<>(DateTemplateParser::postgresql);
  public static final CompiledPatternCache<String, DateTemplate> MYSQL =
      new CompiledPatternCache<>(DateTemplateParser::mysql);

  /** Each code precedes the shorter codes that are prefixes of it. */
  private static final String CODES =
      "HH24|HH12|HH|MI|SSSSS?|SS|MS|US|FF[1-6]|[AP]M|[AP]\\.M\\.|Y,YYY|Y{1,4}|IDDD|ID|IW|IY{0,3}"
          + "|MONTH|MON|MM|DAY|DY|D{1,3}|WW?|Q|J|CC|RM|BC|AD|B\\.C\\.|A\\.D\\.|TZ[HM]?|OF|FX";

  private static final Pattern CODE =
      Pattern.compile(
          "(?s)(?:(FM|fm)|TM|tm)?(Month|Mon|Day|Dy|%s|%s)(TH|th)?|\"((?:\\\\.|[^\"])*+)\"?|\\\\(\")|."
              .formatted(CODES, TextFunctions.lower(CODES)));

  private static final Pattern MYSQL_CODE = Pattern.compile("(?s)%(.)|.");

  private DateTemplateParser() {}

  private static DateTemplate postgresql(String template) {
    List<Part> parts = new ArrayList<>();
    for (Matcher code = CODE.matcher(template); code.find(); ) {
      if (code.group(2) == null) {
        String text = StringUtils.firstNonEmpty(code.group(4), code.group(5), code.group());
        boolean quoted = code.group(4) != null;
        parts.add(new Literal(quoted ? code.group(4).replaceAll("\\\\(.)", "$1") : text));
        continue;
      }
      Part part = part(code.group(2), code.group(1) == null && !code.group().startsWith("TM"));
      parts.add(part);
      if (code.group(3) != null
          && (part instanceof Digits
              || part instanceof Fraction
              || code.group(2).matches("(?i)CC|IDDD|Y,YYY"))) {
        parts.add(new Suffix(part, code.group(3).equals("TH")));
      }
    }
    return new DateTemplate(List.copyOf(parts));
  }

  private static Part part(String code, boolean padded) {
    String upper = TextFunctions.upper(code);
    return switch (upper) {
      case "YYYY", "YYY", "YY", "Y" -> new Digits(YEAR, code.length(), padded);
      case "IYYY", "IYY", "IY", "I" -> new Digits(IsoFields.WEEK_BASED_YEAR, code.length(), padded);
      case "Q" -> new Digits(IsoFields.QUARTER_OF_YEAR, 1, padded);
      case "MM" -> new Digits(MONTH_OF_YEAR, 2, padded);
      case "WW" -> new Digits(ALIGNED_WEEK_OF_YEAR, 2, padded);
      case "W" -> new Digits(ALIGNED_WEEK_OF_MONTH, 1, padded);
      case "IW" -> new Digits(IsoFields.WEEK_OF_WEEK_BASED_YEAR, 2, padded);
      case "DDD" -> new Digits(DAY_OF_YEAR, 3, padded);
      case "DD" -> new Digits(DAY_OF_MONTH, 2, padded);
      case "D" -> new Digits(DAY_FROM_SUNDAY, 1, padded);
      case "ID" -> new Digits(DAY_OF_WEEK, 1, padded);
      case "J" -> new Digits(JulianFields.JULIAN_DAY, 7, padded);
      case "HH24" -> new Digits(HOUR_OF_DAY, 2, padded);
      case "HH12", "HH" -> new Digits(CLOCK_HOUR_OF_AMPM, 2, padded);
      case "MI" -> new Digits(MINUTE_OF_HOUR, 2, padded);
      case "SS" -> new Digits(SECOND_OF_MINUTE, 2, padded);
      case "SSSS", "SSSSS" -> new Digits(SECOND_OF_DAY, 5, false);
      case "MS" -> new Fraction(3, false);
      case "US" -> new Fraction(6, false);
      case "FF1", "FF2", "FF3", "FF4", "FF5", "FF6" -> new Fraction(code.charAt(2) - '0', true);
      case "BC", "AD" -> name(ERA, code, 0, "BC", "AD");
      case "B.C.", "A.D." -> name(ERA, code, 0, "B.C.", "A.D.");
      case "RM" ->
          name(
              MONTH_OF_YEAR,
              code,
              padded ? 4 : 0,
              "I II III IV V VI VII VIII IX X XI XII".split(" ", -1));
      case "TZH", "TZM" -> new Offset(upper.equals("TZH"));
      case "TZ" ->
          new OutputOnly(
              code,
              time -> code.equals(upper) ? time.zoneName() : TextFunctions.lower(time.zoneName()));
      case "OF" -> new OutputOnly(code, time -> offset(time, padded));
      case "CC" -> number(code, padded ? 2 : 1, TemplateValue::century);
      case "IDDD" ->
          number(
              code,
              padded ? 3 : 1,
              time ->
                  (time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR) - 1) * 7 + time.get(DAY_OF_WEEK));
      case "Y,YYY" ->
          new OutputOnly(
              code,
              time ->
                  String.format(
                      Locale.ROOT, "%d,%03d", time.get(YEAR) / 1000, time.get(YEAR) % 1000));
      case "AM", "PM" -> name(AMPM_OF_DAY, code, 0, "AM", "PM");
      case "A.M.", "P.M." -> name(AMPM_OF_DAY, code, 0, "A.M.", "P.M.");
      case "MONTH", "MON" -> calendarName(MONTH_OF_YEAR, Month.values(), code, "MONTH", padded);
      case "DAY", "DY" -> calendarName(DAY_OF_WEEK, DayOfWeek.values(), code, "DAY", padded);
      default -> throw unsupported(code);
    };
  }

  private static Part number(String code, int width, ToLongFunction<TemplateValue> field) {
    return new OutputOnly(
        code,
        time -> {
          long value = field.applyAsLong(time);
          return (value < 0 ? "-" : "")
              + StringUtils.leftPad(Long.toString(Math.abs(value)), width, '0');
        });
  }

  private static String offset(TemplateValue time, boolean padded) {
    String hours = new Offset(true).write(time);
    return (padded ? hours : hours.replaceFirst("(?<=[-+])0", ""))
        + (time.get(OFFSET_SECONDS) % 3600 == 0 ? "" : ":" + new Offset(false).write(time));
  }

  private static Name calendarName(
      TemporalField field, Enum<?>[] values, String code, String fullCode, boolean padded) {
    boolean full = code.equalsIgnoreCase(fullCode);
    String[] names =
        Arrays.stream(values)
            .map(value -> full ? value.name() : value.name().substring(0, 3))
            .toArray(String[]::new);
    return name(field, code, full && padded ? "SEPTEMBER".length() : 0, names);
  }

  /** A name field, whose names follow the letter case of the format code. */
  private static Name name(TemporalField field, String code, int width, String... names) {
    boolean upper = code.equals(TextFunctions.upper(code));
    boolean lower = code.equals(TextFunctions.lower(code));
    return new Name(
        field,
        Arrays.stream(names)
            .map(n -> upper ? n : lower ? TextFunctions.lower(n) : TextFunctions.initcap(n))
            .toList(),
        width);
  }

  private static DateTemplate mysql(String template) {
    List<Part> parts = new ArrayList<>();
    for (Matcher code = MYSQL_CODE.matcher(template); code.find(); ) {
      parts.addAll(code.group(1) == null ? List.of(new Literal(code.group())) : mysqlParts(code));
    }
    return new DateTemplate(List.copyOf(parts));
  }

  private static List<Part> mysqlParts(Matcher code) {
    WeekFields fromSunday = WeekFields.of(DayOfWeek.SUNDAY, 7);
    return switch (code.group(1)) {
      case "U" -> List.of(new Digits(fromSunday.weekOfYear(), 2, true));
      case "V" -> List.of(new Digits(fromSunday.weekOfWeekBasedYear(), 2, true));
      case "X" -> List.of(new Digits(fromSunday.weekBasedYear(), 4, true));
      case "u" -> List.of(new Digits(WeekFields.ISO.weekOfYear(), 2, true));
      case "w" -> List.of(name(DAY_OF_WEEK, "", 0, "1", "2", "3", "4", "5", "6", "0"));
      default -> postgresql(toPostgresqlCode(code.group(1))).parts();
    };
  }

  private static String toPostgresqlCode(String mysqlCode) {
    return switch (mysqlCode) {
      case "Y" -> "YYYY";
      case "y" -> "YY";
      case "x" -> "IYYY";
      case "v" -> "IW";
      case "M" -> "FMMonth";
      case "b" -> "Mon";
      case "m" -> "MM";
      case "c" -> "FMMM";
      case "j" -> "DDD";
      case "d" -> "DD";
      case "e" -> "FMDD";
      case "D" -> "FMDDth";
      case "W" -> "FMDay";
      case "a" -> "Dy";
      case "H" -> "HH24";
      case "k" -> "FMHH24";
      case "h", "I" -> "HH12";
      case "l" -> "FMHH12";
      case "i" -> "MI";
      case "s", "S" -> "SS";
      case "f" -> "US";
      case "p" -> "AM";
      case "r" -> "HH12:MI:SS AM";
      case "T" -> "HH24:MI:SS";
      default -> "\"\\" + mysqlCode + '"';
    };
  }

  private static DurocException unsupported(String code) {
    return Diagnostic.unsupported("`" + code + "` in a date template")
        .fix("if it is meant as text, put it in double quotes")
        .toException();
  }
}
