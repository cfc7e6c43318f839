package dev.duroc.sqltext;

import com.google.common.base.CharMatcher;
import org.jspecify.annotations.Nullable;

/**
 * What a number or a date as people write it says in each {@link Style}, spelled as {@link
 * ValueReader} reads it. {@code $1,234.50} is American alone, {@code 31/01/2024} European alone,
 * and {@code 1,234} and {@code 03/04/2024} are both, with different meanings.
 *
 * @param unit the sign of a currency or of per cent that stood beside it, or nothing
 */
public record Readings(@Nullable String american, @Nullable String european, String unit) {
  /** A way of writing numbers and dates. */
  public enum Style {
    /** A decimal point; the month before the day. */
    AMERICAN,
    /** A decimal comma; the day before the month. */
    EUROPEAN,
    UNKNOWN
  }

  private static final int LONGEST = 60;

  /** The readings of a field. Text that is neither a number nor a date reads as itself. */
  public static Readings of(String field) {
    String text = field.strip();
    Readings readings = null;
    if (text.length() <= LONGEST && !isDigits(text)) {
      readings = WrittenNumbers.read(text);
      readings = readings == null ? WrittenDates.read(text) : readings;
    }
    return readings == null ? new Readings(text, text, "") : readings;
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

  private static boolean isDigits(String text) {
    return CharMatcher.inRange('0', '9').matchesAllOf(text);
  }
}
