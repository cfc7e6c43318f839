package dev.duroc.sql.function.text;

import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;

import com.google.common.base.Ascii;
import dev.duroc.dialect.Collation;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.text.WordUtils;

/** The string functions that only the macros of other dialects call. */
public final class DialectTextFunctions {
  /**
   * {@code $COLLATE(text, collation)} is the text, and tells a comparison of it which collation to
   * use.
   */
  public static final String COLLATE = "$COLLATE";

  public static final String COLLATION_KEY = "$COLLATION_KEY";
  public static final String WILDCARD_REGEX = "$WILDCARD_REGEX";

  private static final Pattern WILDCARD_PART = Pattern.compile("(?s)\\[(\\^?)(\\]?[^\\]]*)\\]|.");

  private DialectTextFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(DialectTextFunctions.class, FunctionCategory.TEXT);
    family.overloads(COLLATE).implementedBy("collate", List.of(TEXT, TEXT), TEXT);
    family.overloads(COLLATION_KEY).implementedBy("collationKey", List.of(TEXT, TEXT), TEXT);
    family.overloads(WILDCARD_REGEX).implementedBy("wildcardRegex", List.of(TEXT, TEXT), TEXT);
    family.overloads("$ASCII_UPPER").unary("asciiUpper", TEXT);
    family.overloads("$ASCII_LOWER").unary("asciiLower", TEXT);
    family
        .overloads("$OCCURRENCE")
        .implementedBy("occurrence", List.of(TEXT, TEXT, INTEGER, INTEGER), INTEGER);
    family.overloads("$PATTERN_INDEX").implementedBy("patternIndex", List.of(TEXT, TEXT), INTEGER);
    family
        .overloads("$REPLACE_IGNORING_CASE")
        .implementedBy("replaceIgnoringCase", List.of(TEXT, TEXT, TEXT), TEXT);
    family.overloads("$CAPITALIZE_WORDS").unary("capitalizeWords", TEXT);
    return family;
  }

  public static String collate(String text, String unusedCollation) {
    return text;
  }

  public static String collationKey(String text, String collation) {
    return Collation.valueOf(collation).key(text);
  }

  /**
   * Converts a pattern that has sets in brackets, as SQL Server's LIKE and SQLite's GLOB do, into
   * one of Java's regular expressions.
   *
   * @param wildcards the character for any string, the one for any character, and any escape
   *     character
   */
  public static String wildcardRegex(String pattern, String wildcards) {
    StringBuilder regex = new StringBuilder("(?s)^");
    Matcher part = WILDCARD_PART.matcher(pattern);
    for (int at = 0; part.find(at); ) {
      int wildcard = part.group(2) == null ? wildcards.indexOf(part.group()) : -1;
      at = part.end();
      if (wildcard == 2 && at < pattern.length()) {
        regex.append(escaped(pattern.substring(at, ++at), "\\W"));
      } else if (part.group(2) != null && !part.group(2).isEmpty()) {
        regex
            .append('[')
            .append(part.group(1))
            .append(escaped(part.group(2), "[\\\\\\[\\]&^]"))
            .append(']');
      } else {
        regex.append(
            wildcard == 0 ? ".*" : wildcard == 1 ? "." : escaped(part.group(), "[\\p{Punct}]"));
      }
    }
    return regex.append("\\z").toString();
  }

  private static String escaped(String text, String special) {
    return text.replaceAll(special, "\\\\$0");
  }

  public static String asciiUpper(String text) {
    return Ascii.toUpperCase(text);
  }

  public static String asciiLower(String text) {
    return Ascii.toLowerCase(text);
  }

  /** Oracle's INSTR: the position of an occurrence, counted backwards if the start is negative. */
  public static int occurrence(String text, String part, int start, int nth) {
    if (nth < 1) {
      throw FunctionErrors.badArgument("INSTR counts occurrences from 1");
    }
    int length = TextFunctions.length(text);
    int step = Integer.signum(start);
    int found = 0;
    for (int at = start < 0 ? length + start + 1 : start; at >= 1 && at <= length; at += step) {
      if (text.startsWith(part, text.offsetByCodePoints(0, at - 1)) && ++found == nth) {
        return at;
      }
    }
    return 0;
  }

  /** SQL Server's PATINDEX, for a pattern that starts and ends with {@code %}. */
  public static int patternIndex(String pattern, String text) {
    Matcher match =
        Pattern.compile(wildcardRegex(pattern, "%_").replaceFirst("\\.\\*", "(.*?)")).matcher(text);
    return match.matches() ? text.codePointCount(0, match.end(1)) + 1 : 0;
  }

  public static String replaceIgnoringCase(String text, String part, String replacement) {
    return part.isEmpty()
        ? text
        : Pattern.compile(part, Pattern.LITERAL | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE)
            .matcher(text)
            .replaceAll(Matcher.quoteReplacement(replacement));
  }

  /** Hive's INITCAP, to which only white space separates words. */
  public static String capitalizeWords(String text) {
    return WordUtils.capitalizeFully(text);
  }
}
