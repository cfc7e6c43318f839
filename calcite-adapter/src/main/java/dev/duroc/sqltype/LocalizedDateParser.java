package dev.duroc.sqltype;

import java.time.LocalDate;
import java.time.Month;
import java.time.YearMonth;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses dates and times in everyday formats: {@code 31/01/2024}, {@code Jan 31, 2024 1:05 PM}. */
final class LocalizedDateParser {
  private static final String CLOCK =
      "(?:(?:,?\\h+|T)(?<hour>\\d\\d?)(?<rest>:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?)(?:\\h?(?<half>[AP])M)?(?<zone>Z?))?";
  private static final String DAY = "(?<day>\\d\\d?)(?:st|nd|rd|th)?";
  private static final String MONTH_NAME = "(?<month>[a-z]{3,9})\\.?";
  private static final String YEAR = "(?<year>\\d{4}|\\d\\d)";
  private static final String LONG_YEAR = "(?<year>(?:1[6-9]|2[01])\\d\\d)";

  private static final Pattern STANDARD =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\d([ T]\\d\\d:[\\d:.]+Z?)?");

  /** Formats in which the order of the day and the month is unambiguous. */
  private static final List<Pattern> UNAMBIGUOUS =
      List.of(
          form(LONG_YEAR + "(?<mark>[-/])(?<month>\\d\\d?)\\k<mark>(?<day>\\d\\d?)"),
          form("(?<day>\\d\\d?)\\.\\h?(?<month>\\d\\d?)\\.\\h?" + LONG_YEAR),
          form("(?<day>\\d\\d?)\\.(?<month>\\d\\d?)\\.(?<year>\\d\\d)"),
          form(DAY + "[-\\h]" + MONTH_NAME + "(?:-|,?\\h)" + YEAR),
          form(MONTH_NAME + "\\h" + DAY + ",?\\h" + LONG_YEAR));

  private static final List<Pattern> AMBIGUOUS =
      List.of(
          form("(?<day>\\d\\d?)(?<mark>[-/])(?<month>\\d\\d?)\\k<mark>" + LONG_YEAR),
          form("(?<day>\\d\\d?)(?<mark>[-/])(?<month>\\d\\d?)\\k<mark>(?<year>\\d\\d)"));

  private static final Pattern TWELVE_HOUR_TIME =
      Pattern.compile(
          "(?<hour>0?[1-9]|1[0-2])(?<rest>:\\d\\d(?::\\d\\d(?:\\.\\d+)?)?)\\h?(?<half>[AP])M",
          Pattern.CASE_INSENSITIVE);

  private LocalizedDateParser() {}

  /**
   * Normalises a date or a time. Returns null if the text is neither, or is already in the standard
   * format.
   */
  static @Nullable LocalizedValue read(String text) {
    if (STANDARD.matcher(text).matches()) {
      return null;
    }
    Matcher clock = TWELVE_HOUR_TIME.matcher(text);
    if (clock.matches()) {
      return new LocalizedValue(time(clock), time(clock), "");
    }
    for (Pattern form : UNAMBIGUOUS) {
      Matcher parts = form.matcher(text);
      String date = parts.matches() ? standard(parts, "month", "day") : null;
      if (date != null) {
        return new LocalizedValue(date, date, "");
      }
    }
    for (Pattern form : AMBIGUOUS) {
      Matcher parts = form.matcher(text);
      if (parts.matches()) {
        String american = standard(parts, "day", "month");
        String european = standard(parts, "month", "day");
        return american == null && european == null
            ? null
            : new LocalizedValue(american, european, "");
      }
    }
    return null;
  }

  private static Pattern form(String date) {
    return Pattern.compile(date + CLOCK, Pattern.CASE_INSENSITIVE);
  }

  private static @Nullable String standard(Matcher parts, String monthGroup, String dayGroup) {
    int year = Integer.parseInt(parts.group("year"));
    if (parts.group("year").length() == 2) {
      year = LocalizedValue.CENTURY_START + Math.floorMod(year - LocalizedValue.CENTURY_START, 100);
    }
    int month = month(parts.group(monthGroup));
    int day = Integer.parseInt(parts.group(dayGroup));
    if (month < 1 || month > 12 || !YearMonth.of(year, month).isValidDay(day)) {
      return null;
    }
    String date = LocalDate.of(year, month, day).toString();
    return parts.group("hour") == null
        ? date
        : date + " " + time(parts) + parts.group("zone").toUpperCase(Locale.ROOT);
  }

  private static String time(Matcher parts) {
    int hour = Integer.parseInt(parts.group("hour"));
    if (parts.group("half") != null && hour <= 12) {
      hour = hour % 12 + (parts.group("half").equalsIgnoreCase("P") ? 12 : 0);
    }
    return (hour < 10 ? "0" : "") + hour + parts.group("rest");
  }

  /** Returns a month's number, or 0 if the text is not a month. */
  private static int month(String text) {
    if (Character.isDigit(text.charAt(0))) {
      return Integer.parseInt(text);
    }
    return Arrays.stream(Month.values())
        .filter(month -> month.name().startsWith(text.toUpperCase(Locale.ROOT)))
        .mapToInt(Month::getValue)
        .findFirst()
        .orElse(0);
  }
}
