package dev.duroc.sqllexer;

import dev.duroc.diagnostic.Source;
import java.util.regex.Pattern;

/**
 * The lexical rules in which SQL's dialects differ. A source has one dialect, which is settled
 * before it is read.
 *
 * @param backslashEscapes whether a backslash escapes in every string, as it does in {@code E'…'}
 * @param nestedComments whether block comments nest
 * @param hashComments whether {@code #} starts a comment even where it could be an operator
 * @param dollarQuotes whether {@code $$} and {@code $tag$} enclose a string
 */
public record SqlDialect(
    boolean backslashEscapes, boolean nestedComments, boolean hashComments, boolean dollarQuotes) {
  public static final SqlDialect POSTGRESQL = new SqlDialect(false, true, false, true);
  public static final SqlDialect MYSQL = new SqlDialect(true, false, true, false);

  private static final Pattern MYSQL_DUMP_HEADING =
      Pattern.compile("(?i)\\uFEFF?(/\\*M?!\\d{5}|-- (MySQL|MariaDB|phpMyAdmin)( SQL)? dump)");

  public static SqlDialect of(Source source) {
    return of(source.text());
  }

  /** Returns the dialect that a dump's heading declares, or else the default. */
  public static SqlDialect of(String text) {
    return MYSQL_DUMP_HEADING.matcher(text).lookingAt() ? MYSQL : POSTGRESQL;
  }
}
