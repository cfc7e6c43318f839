package dev.duroc.sqllexer;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Recognises a MySQL dump by its header. It is the only kind of SQL text in which a backslash is an
 * escape in every string.
 */
public final class MySqlDumps {
  private static final Pattern HEADER =
      Pattern.compile("(?i)\\uFEFF?(/\\*M?!\\d{5}|-- (MySQL|MariaDB|phpMyAdmin)( SQL)? dump)");
  private static final Pattern ESCAPE = Pattern.compile("(?s)''|\\\\[^%_]");

  private MySqlDumps() {}

  public static boolean isDump(String text) {
    return HEADER.matcher(text).lookingAt();
  }

  /** Returns the value of a string literal, given the text between its quotes. */
  static String unescape(String inside) {
    return ESCAPE
        .matcher(inside)
        .replaceAll(
            escape -> {
              char letter = escape.group().charAt(1);
              int special = "0bnrtZ".indexOf(letter);
              char meant = special < 0 ? letter : "\0\b\n\r\t\032".charAt(special);
              return Matcher.quoteReplacement(String.valueOf(meant));
            });
  }
}
