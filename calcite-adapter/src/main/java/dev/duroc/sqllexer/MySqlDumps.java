package dev.duroc.sqllexer;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The one kind of SQL text in which a backslash escapes in any string. Its heading gives it away.
 */
public final class MySqlDumps {
  private static final Pattern HEADING =
      Pattern.compile("(?i)\\uFEFF?(/\\*M?!\\d{5}|-- (MySQL|MariaDB|phpMyAdmin)( SQL)? dump)");
  private static final Pattern ESCAPE = Pattern.compile("(?s)''|\\\\[^%_]");

  private MySqlDumps() {}

  public static boolean isOne(String text) {
    return HEADING.matcher(text).lookingAt();
  }

  /** What a string says, given what stands between its quotes. */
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
