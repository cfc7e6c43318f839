package dev.duroc.sql.function.regex;

import static dev.duroc.sql.function.base.Overload.Trait.MAY_BE_NULL;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static dev.duroc.sql.function.base.TypeFamily.TEXT_ARRAY;

import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The functions that replace the matches of a {@link Regex}, split at them, or list their groups.
 */
public final class RegexRewriteFunctions {
  private RegexRewriteFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family =
        new FunctionFamily(RegexRewriteFunctions.class, FunctionCategory.PATTERNS);
    family
        .function(
            "REGEXP_REPLACE(text, regex, replacement [, flags])",
            "The text with the first match replaced, or all with 'g'.")
        .implementedBy("replace", List.of(TEXT, TEXT, TEXT, TEXT), TEXT)
        .optional(1)
        .implementedBy("replace", List.of(TEXT, TEXT, TEXT, INTEGER, INTEGER, TEXT), TEXT)
        .optional(2)
        .example("REGEXP_REPLACE('a1b22', '[0-9]+', '-', 'g')", "a-b-");
    family
        .function(
            "REGEXP_SPLIT_TO_ARRAY(text, regex [, flags])",
            "An array of the parts between matches.")
        .implementedBy("split", List.of(TEXT, TEXT, TEXT), TEXT_ARRAY)
        .optional(1)
        .example("REGEXP_SPLIT_TO_ARRAY('a1b22c', '[0-9]+')", "{a,b,c}");
    family
        .function("SPLIT(text, regex)", "An array of the parts between matches, in Java's syntax.")
        .implementedBy("splitInJava", List.of(TEXT, TEXT), TEXT_ARRAY)
        .example("SPLIT('a1b22c', '[0-9]+')", "{a,b,c}");
    family
        .function(
            "REGEXP_MATCH(text, regex [, flags])", "An array of the groups of the first match.")
        .implementedBy("firstGroups", List.of(TEXT, TEXT, TEXT), TEXT_ARRAY, MAY_BE_NULL)
        .optional(1)
        .example("REGEXP_MATCH('pen:12', '(.*):(.*)')", "{pen,12}");
    family
        .setReturning(
            "REGEXP_MATCHES(text, regex [, flags])",
            "A row with the groups of the first match, or of each with 'g'.")
        .implementedBy("allGroups", List.of(TEXT, TEXT, TEXT), TypeFamily.TEXT_ARRAYS)
        .optional(1)
        .example("REGEXP_MATCHES('a1b22', '[0-9]+', 'g')", "{1}, {22}");
    return family;
  }

  public static String replace(String text, String regex, String replacement) {
    return replace(text, regex, replacement, "");
  }

  public static String replace(String text, String regex, String replacement, String flags) {
    return replace(text, regex, replacement, 1, flags.contains("g") ? 0 : 1, flags);
  }

  public static String replace(String text, String regex, String replacement, int start) {
    return replace(text, regex, replacement, start, 1);
  }

  public static String replace(String text, String regex, String replacement, int start, int nth) {
    return replace(text, regex, replacement, start, nth, "");
  }

  /** Replaces the nth match, or every match if {@code nth} is 0. */
  public static String replace(
      String text, String regex, String replacement, int start, int nth, String flags) {
    Stream<MatchResult> matches =
        RegexFunctions.searchFrom(text, regex, start, flags.replace("g", ""));
    if (nth != 0) {
      RegexFunctions.requirePositive(nth);
      matches = matches.skip(nth - 1L).limit(1);
    }
    StringBuilder result = new StringBuilder();
    int copied = 0;
    for (Iterator<MatchResult> each = matches.iterator(); each.hasNext(); ) {
      MatchResult match = each.next();
      appendReplacement(result.append(text, copied, match.start()), replacement, match);
      copied = match.end();
    }
    return result.append(text, copied, text.length()).toString();
  }

  /** Appends a replacement, in which {@code \1} is the first group and {@code \&} the match. */
  private static void appendReplacement(
      StringBuilder result, String replacement, MatchResult match) {
    for (int i = 0; i < replacement.length(); i++) {
      char next = replacement.charAt(i);
      boolean escapes = next == '\\' && i + 1 < replacement.length();
      int group = escapes ? "&123456789".indexOf(replacement.charAt(i + 1)) : -1;
      if (group < 0) {
        result.append(next);
      } else if (group <= match.groupCount()) {
        result.append(Objects.toString(match.group(group), ""));
      }
      if (group >= 0 || (escapes && replacement.charAt(i + 1) == '\\')) {
        i++;
      }
    }
  }

  public static Tuple splitInJava(String text, String regex) {
    return split(text, regex, "j");
  }

  public static Tuple split(String text, String regex) {
    return split(text, regex, "");
  }

  /**
   * Splits a string at matches. An empty match is ignored at either end of the string and
   * immediately after another match.
   */
  public static Tuple split(String text, String regex, String flags) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (MatchResult gap : Regex.of(regex, flags).matches(text, 0).toList()) {
      if (gap.end() > start && gap.start() < text.length()) {
        parts.add(text.substring(start, gap.start()));
        start = gap.end();
      }
    }
    parts.add(text.substring(start));
    return new Tuple(parts.toArray());
  }

  public static @Nullable Tuple firstGroups(String text, String regex) {
    return firstGroups(text, regex, "");
  }

  public static @Nullable Tuple firstGroups(String text, String regex, String flags) {
    return Regex.of(regex, flags)
        .matches(text, 0)
        .findFirst()
        .map(RegexRewriteFunctions::groups)
        .orElse(null);
  }

  public static Tuple allGroups(String text, String regex) {
    return allGroups(text, regex, "");
  }

  public static Tuple allGroups(String text, String regex, String flags) {
    Stream<MatchResult> matches = Regex.of(regex, flags.replace("g", "")).matches(text, 0);
    return new Tuple(
        (flags.contains("g") ? matches : matches.limit(1))
            .map(RegexRewriteFunctions::groups)
            .toArray());
  }

  /** The groups of a match, or the whole match if the pattern has no groups. */
  private static Tuple groups(MatchResult match) {
    return new Tuple(
        IntStream.rangeClosed(Math.min(1, match.groupCount()), match.groupCount())
            .mapToObj(match::group)
            .toArray());
  }
}
