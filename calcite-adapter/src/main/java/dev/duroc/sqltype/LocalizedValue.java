package dev.duroc.sqltype;

import com.google.common.base.CharMatcher;
import org.jspecify.annotations.Nullable;

/**
 * A localised number or date as interpreted in each {@link Style}, normalised to the form that
 * {@link SqlValueParser} parses. {@code $1,234.50} is only American, {@code 31/01/2024} is only
 * European, and {@code 1,234} and {@code 03/04/2024} are both, with different meanings.
 *
 * @param unit the currency symbol or per cent sign next to the value, or the empty string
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

  /** As in PostgreSQL, a two-digit year is between 1970 and 2069. */
  public static final int CENTURY_START = 1970;

  private static final int MAX_LENGTH = 60;
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');

  /** Interprets a field in both styles. Text that is neither a number nor a date is unchanged. */
  public static LocalizedValue of(String field) {
    String text = field.strip();
    if (text.length() > MAX_LENGTH || isDigits(text)) {
      return new LocalizedValue(text, text, "");
    } else if (isPlainFraction(text)) {
      return new LocalizedValue(text, null, "");
    }
    LocalizedValue value = LocalizedNumberParser.read(text);
    value = value == null ? LocalizedDateParser.read(text) : value;
    return value == null ? new LocalizedValue(text, text, "") : value;
  }

  /**
   * Returns the normalised form in a style, or null if there is none. If the style is unknown, the
   * value must be unambiguous.
   */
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

  /** Whether a field omits the century of {@code date}, its normalised form. */
  public static boolean hasShortYear(String field, String date) {
    return !field.contains(date.substring(0, 4));
  }

  /** Shifts a date by whole centuries into the hundred years from {@code start}. */
  public static String inCentury(String date, int start) {
    int year = Integer.parseInt(date.substring(0, 4));
    return (start + Math.floorMod(year - start, 100)) + date.substring(4);
  }

  /**
   * A fast path for text such as {@code 12.50}. Three digits after the point may instead be a
   * thousands group.
   */
  private static boolean isPlainFraction(String text) {
    int point = text.indexOf('.');
    int scale = text.length() - point - 1;
    return point > 0 && scale != 0 && scale != 3 && DIGIT.countIn(text) == text.length() - 1;
  }

  private static boolean isDigits(String text) {
    return DIGIT.matchesAllOf(text);
  }
}
