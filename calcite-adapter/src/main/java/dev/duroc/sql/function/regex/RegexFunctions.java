package dev.duroc.sql.function.regex;

import static dev.duroc.sql.function.base.Overload.Trait.MAY_BE_NULL;
import static dev.duroc.sql.function.base.TypeFamily.BOOLEAN;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;

import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sql.function.text.TextFunctions;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operators and functions that search for a {@link Regex}. */
public final class RegexFunctions {
  private RegexFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(RegexFunctions.class, FunctionCategory.PATTERNS);
    family.overloads("~").implementedBy("contains", List.of(TEXT, TEXT), BOOLEAN);
    family.overloads("~*").implementedBy("containsIgnoreCase", List.of(TEXT, TEXT), BOOLEAN);
    family.overloads("!~").implementedBy("lacks", List.of(TEXT, TEXT), BOOLEAN);
    family.overloads("!~*").implementedBy("lacksIgnoreCase", List.of(TEXT, TEXT), BOOLEAN);
    family
        .function(
            "RLIKE(text, regex)",
            "Whether any part of the text matches, in Java's syntax; also `text RLIKE regex`.")
        .implementedBy("containsInJava", List.of(TEXT, TEXT), BOOLEAN)
        .example("'pen 12' RLIKE '\\b12'", "true");
    family
        .function(
            "REGEXP_LIKE(text, regex [, flags])",
            "Whether any part of the text matches; the same as `text ~ regex`.")
        .implementedBy("contains", List.of(TEXT, TEXT, TEXT), BOOLEAN)
        .optional(1)
        .example("REGEXP_LIKE('pen 12', '[0-9]+')", "true");
    family
        .function(
            "REGEXP_EXTRACT(text, regex [, group])",
            "One group of the first match, in Java's syntax.")
        .implementedBy("extract", List.of(TEXT, TEXT, INTEGER), TEXT)
        .optional(1)
        .example("REGEXP_EXTRACT('pen:12', '(.*):(.*)', 2)", "12");
    family
        .overloads("SUBSTRING")
        .implementedBy("firstGroup", List.of(TEXT, TEXT), TEXT, MAY_BE_NULL);
    family
        .function("REGEXP_COUNT(text, regex)", "How many matches there are.")
        .implementedBy("count", List.of(TEXT, TEXT, INTEGER, TEXT), INTEGER)
        .optional(2)
        .example("REGEXP_COUNT('banana', 'an')", "2");
    family
        .function("REGEXP_SUBSTR(text, regex)", "The first match.")
        .implementedBy(
            "substring", List.of(TEXT, TEXT, INTEGER, INTEGER, TEXT, INTEGER), TEXT, MAY_BE_NULL)
        .optional(4)
        .example("REGEXP_SUBSTR('pen 12', '[0-9]+')", "12");
    family
        .function(
            "REGEXP_INSTR(text, regex)", "Where the first match starts, counted from 1, or 0.")
        .implementedBy(
            "position", List.of(TEXT, TEXT, INTEGER, INTEGER, INTEGER, TEXT, INTEGER), INTEGER)
        .optional(5)
        .example("REGEXP_INSTR('pen 12', '[0-9]')", "5");
    return family;
  }

  public static boolean contains(String text, String regex) {
    return contains(text, regex, "");
  }

  public static boolean contains(String text, String regex, String flags) {
    return Regex.of(regex, flags).isFoundIn(text);
  }

  public static boolean containsIgnoreCase(String text, String regex) {
    return contains(text, regex, "i");
  }

  public static boolean containsInJava(String text, String regex) {
    return contains(text, regex, "j");
  }

  public static boolean lacks(String text, String regex) {
    return !contains(text, regex);
  }

  public static boolean lacksIgnoreCase(String text, String regex) {
    return !containsIgnoreCase(text, regex);
  }

  public static String extract(String text, String regex) {
    return extract(text, regex, 1);
  }

  /** Hive's REGEXP_EXTRACT: a group of the first match, or the empty string. */
  public static String extract(String text, String regex, int group) {
    Regex compiled = Regex.of(regex, "j");
    if (group < 0 || group > compiled.groupCount()) {
      throw FunctionErrors.badArgument("the expression `" + regex + "` has no group " + group);
    }
    return compiled.matches(text, 0).findFirst().map(match -> match.group(group)).orElse("");
  }

  /** The first group of the first match, or the whole match if the pattern has no groups. */
  public static @Nullable String firstGroup(String text, String regex) {
    return substring(text, regex, 1, 1, "", 1);
  }

  public static int count(String text, String regex) {
    return count(text, regex, 1);
  }

  public static int count(String text, String regex, int start) {
    return count(text, regex, start, "");
  }

  public static int count(String text, String regex, int start, String flags) {
    return (int) searchFrom(text, regex, start, flags).count();
  }

  public static @Nullable String substring(String text, String regex) {
    return substring(text, regex, 1);
  }

  public static @Nullable String substring(String text, String regex, int start) {
    return substring(text, regex, start, 1);
  }

  public static @Nullable String substring(String text, String regex, int start, int nth) {
    return substring(text, regex, start, nth, "");
  }

  public static @Nullable String substring(
      String text, String regex, int start, int nth, String flags) {
    return substring(text, regex, start, nth, flags, 0);
  }

  public static @Nullable String substring(
      String text, String regex, int start, int nth, String flags, int group) {
    MatchResult match = nth(searchFrom(text, regex, start, flags), nth, group);
    return match == null ? null : match.group(Math.min(group, match.groupCount()));
  }

  public static int position(String text, String regex) {
    return position(text, regex, 1);
  }

  public static int position(String text, String regex, int start) {
    return position(text, regex, start, 1);
  }

  public static int position(String text, String regex, int start, int nth) {
    return position(text, regex, start, nth, 0);
  }

  public static int position(String text, String regex, int start, int nth, int end) {
    return position(text, regex, start, nth, end, "");
  }

  public static int position(String text, String regex, int start, int nth, int end, String flags) {
    return position(text, regex, start, nth, end, flags, 0);
  }

  /** Where a group of a match starts or, if {@code end} is 1, the position after it. */
  public static int position(
      String text, String regex, int start, int nth, int end, String flags, int group) {
    if (end != 0 && end != 1) {
      throw FunctionErrors.badArgument(
          "REGEXP_INSTR takes 0 for the start of a match or 1 for its end, not " + end);
    }
    MatchResult match = nth(searchFrom(text, regex, start, flags), nth, group);
    if (match == null) {
      return 0;
    }
    int wanted = Math.min(group, match.groupCount());
    int index = end == 0 ? match.start(wanted) : match.end(wanted);
    return index < 0 ? 0 : text.codePointCount(0, index) + 1;
  }

  /** The matches at or after a position, which counts characters from 1. */
  static Stream<MatchResult> searchFrom(String text, String regex, int start, String flags) {
    requirePositive(start);
    Regex compiled = Regex.of(regex, flags);
    if (start == 1) {
      return compiled.matches(text, 0);
    }
    return start - 1 > TextFunctions.length(text)
        ? Stream.empty()
        : compiled.matches(text, text.offsetByCodePoints(0, start - 1));
  }

  /** The nth match, if it has this group. In a pattern without groups, the match is group 1. */
  private static @Nullable MatchResult nth(Stream<MatchResult> matches, int nth, int group) {
    requirePositive(nth);
    if (group < 0) {
      throw FunctionErrors.badArgument("groups count from 1, so there is no " + group);
    }
    return matches
        .skip(nth - 1L)
        .findFirst()
        .filter(match -> group <= Math.max(1, match.groupCount()))
        .orElse(null);
  }

  static void requirePositive(int number) {
    if (number < 1) {
      throw FunctionErrors.badArgument(
          "positions and matches count from 1, so there is no " + number);
    }
  }
}
