package dev.duroc.sqltype;

import com.google.common.base.CharMatcher;
import org.jspecify.annotations.Nullable;

/**
 * What a number or a date as people write it says in each {@link Style}, spelled as {@link
 * SqlValueParser} reads it. {@code $1,234.50} is American alone, {@code 31/01/2024} European alone,
 * and {@code 1,234} and {@code 03/04/2024} are both, with different meanings.
 *
 * @param unit the sign of a currency or of per cent that stood beside it, or nothing
 */
public record LocalizedValue(@Nullable String american, @Nullable String european, String unit) {
  /** A way of writing numbers and dates. */
  public enum Style {
    /** A decimal point; the month before the day. */
    AMERICAN,
    /** A decimal comma; the day before the month. */
    EUROPEAN,
    UNKNOWN
  }

  /** As in PostgreSQL, a year of two digits lies between 1970 and 2069. */
  public static final int CENTURY_START = 1970;

  private static final int LONGEST = 60;
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');

  /** The readings of a field. Text that is neither a number nor a date reads as itself. */
  public static LocalizedValue of(String field) {
    String text = field.strip();
    if (text.length() > LONGEST || isDigits(text)) {
      return new LocalizedValue(text, text, "");
    } else if (isPlainFraction(text)) {
      return new LocalizedValue(text, null, "");
    }
    LocalizedValue value = LocalizedNumberParser.read(text);
    value = value == null ? LocalizedDateParser.read(text) : value;
    return value == null ? new LocalizedValue(text, text, "") : value;
  }

  /** The reading in a style, if there is one. Where that is not known, there must be only one. */
  public @Nullable String in(Style style) {
    return switch (style) {
      case AMERICAN -> american;
      case EUROPEAN -> european;
      case UNKNOWN -> isAmbiguous() ? null : american == null ? european : american;
    };
  }

  public boolean isAmbiguous() {
    return american != null && european != null && !american.equals(european);
  }

  /** Whether a field leaves out the century of the date that is its reading. */
  public static boolean hasShortYear(String field, String date) {
    return !field.contains(date.substring(0, 4));
  }

  /** A date, moved by whole centuries into the hundred years from {@code start}. */
  public static String inCentury(String date, int start) {
    int year = Integer.parseInt(date.substring(0, 4));
    return (start + Math.floorMod(year - start, 100)) + date.substring(4);
  }

  /** A short cut for the likes of {@code 12.50}. Three digits after the point may be thousands. */
  private static boolean isPlainFraction(String text) {
    int point = text.indexOf('.');
    int scale = text.length() - point - 1;
    return point > 0 && scale != 0 && scale != 3 && DIGIT.countIn(text) == text.length() - 1;
  }

  private static boolean isDigits(String text) {
    return DIGIT.matchesAllOf(text);
  }
}
