package dev.duroc.latin.syntax;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Pig's keywords, and the rules for writing names and string literals so that Pig parses them
 * correctly.
 */
public final class PigKeywords {
  /** The words that cannot name a relation or a field, in upper or lower case. */
  public static final ImmutableSet<String> RESERVED_WORDS =
      words(
          """
          ALL AND AS ASC ASSERT BAG BIGDECIMAL BIGINTEGER BOOLEAN BY BYTEARRAY CACHE CASE
          CHARARRAY COGROUP CROSS DATETIME DEFINE DENSE DESC DISTINCT DOUBLE EQ FALSE FILTER
          FLATTEN FLOAT FOREACH FULL GENERATE GROUP GT GTE IF IMPORT INNER INPUT INT INTO INVOKE
          IS JOIN LEFT LIMIT LOAD LONG LT LTE MAP MAPREDUCE MATCHES NATIVE NEQ NOT NULL ONSCHEMA
          OR ORDER OTHERWISE OUTER OUTPUT PARALLEL PARTITION REGISTER RETURNS RIGHT ROLLUP SAMPLE
          SHIP SPLIT STDERR STDIN STDOUT STORE STREAM THROUGH TRUE TUPLE UNION USING VOID""");

  /**
   * Keywords that Pig accepts as names in most positions, but that a generated script should avoid.
   */
  public static final ImmutableSet<String> SOFT_KEYWORDS =
      words("ANY CUBE ELSE END IN RANK THEN WHEN");

  /** Grunt's command names. Pig treats a statement that starts with one as that command. */
  public static final ImmutableSet<String> COMMANDS =
      words(
          """
          ALIASES CAT CD CLEAR COPYFROMLOCAL COPYTOLOCAL CP DESCRIBE DUMP EXEC EXPLAIN FS HELP
          HISTORY ILLUSTRATE KILL LS MKDIR MV PWD QUIT REGISTER RM RMF RUN SET SH""");

  private static final String ESCAPED = "\\'\n\r\t\b\f";
  private static final String ESCAPES = "\\'nrtbf";
  private static final Pattern NAME = Pattern.compile("[A-Za-z][A-Za-z0-9_]*");

  private PigKeywords() {}

  /** Whether {@code text} is valid as a field name in every position. */
  public static boolean isFieldName(String text) {
    String word = text.toUpperCase(Locale.ROOT);
    return NAME.matcher(text).matches()
        && !RESERVED_WORDS.contains(word)
        && !SOFT_KEYWORDS.contains(word);
  }

  /** Whether {@code text} is valid as a relation alias in every position. */
  public static boolean isAlias(String text) {
    return isFieldName(text) && !COMMANDS.contains(text.toUpperCase(Locale.ROOT));
  }

  /**
   * Quotes {@code text} as a string literal, escaped so that parameter substitution also preserves
   * it.
   */
  public static String quote(String text) {
    StringBuilder literal = new StringBuilder("'");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (ESCAPED.indexOf(c) >= 0) {
        literal.append('\\').append(ESCAPES.charAt(ESCAPED.indexOf(c)));
      } else if (c == '$' && dollarNeedsEscape(text, i)) {
        literal.append("\\$");
      } else if (Character.isISOControl(c)) {
        literal.append(String.format("\\u%04X", (int) c));
      } else {
        literal.append(c);
      }
    }
    return literal.append('\'').toString();
  }

  /**
   * The character that a backslash followed by {@code letter} denotes, or -1 if that is not an
   * escape.
   */
  public static int unescape(char letter) {
    int index = ESCAPES.indexOf(letter);
    return index < 0 ? -1 : ESCAPED.charAt(index);
  }

  private static boolean dollarNeedsEscape(String text, int at) {
    char next = at + 1 < text.length() ? text.charAt(at + 1) : ' ';
    return Character.isLetter(next) || next == '_' || next == '{' || text.startsWith("\\", at - 1);
  }

  private static ImmutableSet<String> words(String list) {
    return ImmutableSet.copyOf(Splitter.on(CharMatcher.whitespace()).split(list));
  }

  /** Converts a SQL LIKE pattern to the equivalent quoted regular expression for MATCHES. */
  public static String quoteLikeAsRegex(String like) {
    return quote(
        like.replaceAll("[\\\\.^$|?*+()\\[{]", "\\\\$0").replace("%", ".*").replace('_', '.'));
  }
}
