package dev.duroc.sql.function.regex;

import org.jspecify.annotations.Nullable;

/**
 * POSIX's character classes in Java's syntax, with the members that they have in a UTF-8 locale.
 */
final class CharacterClasses {
  private static final String ALPHANUMERIC = "\\p{IsAlphabetic}\\p{Nd}";
  private static final String SPACE =
      "\\s\\u1680\\u2000-\\u2006\\u2008-\\u200a\\u2028\\u2029\\u205f\\u3000";
  private static final String UNPRINTABLE = "\\p{Cc}\\p{Cn}\\u2028\\u2029";

  static final String WORD = "[" + ALPHANUMERIC + "_]";

  private CharacterClasses() {}

  /** The class with this name, or null if there is none. */
  static @Nullable String named(String name, boolean ignoreCase) {
    return switch (ignoreCase && (name.equals("upper") || name.equals("lower")) ? "alpha" : name) {
      // POSIX allows only 0 to 9 as digits, so other scripts' digits count as letters.
      case "alpha" -> "[" + ALPHANUMERIC + "&&\\D]";
      case "alnum" -> "[" + ALPHANUMERIC + "]";
      case "word" -> WORD;
      case "digit" -> "\\d";
      case "xdigit" -> "\\p{XDigit}";
      case "upper" -> "[\\p{IsUppercase}\\p{Lt}]";
      case "lower" -> "\\p{IsLowercase}";
      case "space" -> "[" + SPACE + "]";
      case "blank" -> "[ \\t]";
      case "cntrl" -> "\\p{Cc}";
      case "ascii" -> "\\p{ASCII}";
      case "print" -> "[^" + UNPRINTABLE + "]";
      case "graph" -> "[^" + UNPRINTABLE + SPACE + "]";
      case "punct" -> "[^" + UNPRINTABLE + SPACE + ALPHANUMERIC + "]";
      default -> null;
    };
  }

  /** The class that an escape such as {@code \w} stands for, or null if the letter names none. */
  static @Nullable String shorthand(int letter) {
    return switch (letter) {
      case 'd' -> "\\d";
      case 'D' -> "\\D";
      case 's' -> "[" + SPACE + "]";
      case 'S' -> "[^" + SPACE + "]";
      case 'w' -> WORD;
      case 'W' -> "[^" + ALPHANUMERIC + "_]";
      default -> null;
    };
  }

  /** One character, escaped if Java would give it a meaning. */
  static String literal(int character, boolean inBrackets) {
    if (Character.isISOControl(character)) {
      return "\\x{" + Integer.toHexString(character) + "}";
    }
    boolean special = (inBrackets ? "\\[]^-&" : "\\.[]{}()*+?^$|").indexOf(character) >= 0;
    return (special ? "\\" : "") + Character.toString(character);
  }
}
