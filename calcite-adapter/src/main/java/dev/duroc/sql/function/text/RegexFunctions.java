package dev.duroc.sql.function.text;

import static dev.duroc.sql.function.base.Overload.Trait.MAY_BE_NULL;
import static dev.duroc.sql.function.base.TypeFamily.BOOLEAN;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;

import com.google.common.base.CharMatcher;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.CompiledPatternCache;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.value.InterruptibleCharSequence;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Regular expression functions. The syntax is Java's, plus POSIX named character classes. */
public final class RegexFunctions {
  private RegexFunctions() {}

  /** A holder class, so that only a query that uses a regular expression initialises these. */
  private static final class Compiled {
    static final CompiledPatternCache<List<String>, Pattern> PATTERNS =
        new CompiledPatternCache<>(key -> compileUncached(key.get(0), key.get(1)));
    static final Pattern POSIX_SYNTAX =
        Pattern.compile("\\[:([a-z]+):]|\\\\[pPxN]\\{|\\\\.|\\{(?!\\d)");
    static final Pattern REPLACEMENT_SYNTAX = Pattern.compile("\\\\([1-9&\\\\])|[\\\\$]");
  }

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(RegexFunctions.class, FunctionCategory.PATTERNS);
    family.overloads("SIMILAR TO").implementedBy("similar", List.of(TEXT, TEXT, TEXT), BOOLEAN);
    family
        .function(
            "REGEXP_LIKE(text, regex [, flags])",
            "Whether any part of the text matches; the same as `text ~ regex`.")
        .implementedBy("contains", List.of(TEXT, TEXT, TEXT), BOOLEAN)
        .optional(1)
        .example("REGEXP_LIKE('pen 12', '[0-9]+')", "true");
    family
        .function(
            "REGEXP_REPLACE(text, regex, replacement [, flags])",
            "The text with the first match replaced, or all with 'g'.")
        .implementedBy("replace", List.of(TEXT, TEXT, TEXT, TEXT), TEXT)
        .optional(1)
        .example("REGEXP_REPLACE('a1b22', '[0-9]+', '-', 'g')", "a-b-");
    family
        .function("REGEXP_EXTRACT(text, regex [, group])", "One group of the first match.")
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
        .implementedBy("position", List.of(TEXT, TEXT, INTEGER, INTEGER), INTEGER)
        .optional(2)
        .example("REGEXP_INSTR('pen 12', '[0-9]')", "5");
    return family;
  }

  /** SIMILAR TO, whose patterns combine LIKE's wildcards with some regular expression syntax. */
  public static boolean similar(String text, String pattern, String escape) {
    StringBuilder regex = new StringBuilder();
    int brackets = 0;
    for (int i = 0; i < pattern.length(); i++) {
      char next = pattern.charAt(i);
      if (escape.indexOf(next) == 0 && i + 1 < pattern.length()) {
        regex.append('\\').append(pattern.charAt(++i));
        continue;
      }
      brackets += next == '[' ? 1 : next == ']' && brackets > 0 ? -1 : 0;
      if (next == '\\' || (brackets == 0 && ".^$".indexOf(next) >= 0)) {
        regex.append('\\').append(next);
      } else {
        regex.append(brackets > 0 ? next : next == '%' ? ".*" : next == '_' ? '.' : next);
      }
    }
    return compile(regex.toString(), "").matcher(new InterruptibleCharSequence(text)).matches();
  }

  public static boolean contains(String text, String regex) {
    return contains(text, regex, "");
  }

  public static boolean contains(String text, String regex, String flags) {
    return compile(regex, flags).matcher(new InterruptibleCharSequence(text)).find();
  }

  public static String replace(String text, String regex, String replacement) {
    return replace(text, regex, replacement, "");
  }

  /** Replaces the first match, or all with the flag {@code g}. {@code \1} is the first group. */
  public static String replace(String text, String regex, String replacement, String flags) {
    Matcher matcher = compile(regex, flags).matcher(new InterruptibleCharSequence(text));
    String template =
        Compiled.REPLACEMENT_SYNTAX
            .matcher(replacement)
            .replaceAll(
                escapeMatch ->
                    Matcher.quoteReplacement(toJavaReplacement(escapeMatch, matcher.groupCount())));
    return flags.contains("g") ? matcher.replaceAll(template) : matcher.replaceFirst(template);
  }

  public static String extract(String text, String regex) {
    return extract(text, regex, 1);
  }

  /** Hive's REGEXP_EXTRACT: a group of the first match, or the empty string. */
  public static String extract(String text, String regex, int group) {
    Matcher matcher = compile(regex, "").matcher(new InterruptibleCharSequence(text));
    if (group < 0 || group > matcher.groupCount()) {
      throw FunctionErrors.badArgument("the expression `" + regex + "` has no group " + group);
    }
    return matcher.find() ? Objects.toString(matcher.group(group), "") : "";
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
    return (int) searchFrom(text, regex, start, flags).results().count();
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
    MatchResult match = nth(searchFrom(text, regex, start, flags), nth);
    return match == null || group < 0 || group > Math.max(1, match.groupCount())
        ? null
        : match.group(Math.min(group, match.groupCount()));
  }

  public static int position(String text, String regex) {
    return position(text, regex, 1);
  }

  public static int position(String text, String regex, int start) {
    return position(text, regex, start, 1);
  }

  public static int position(String text, String regex, int start, int nth) {
    MatchResult match = nth(searchFrom(text, regex, start, ""), nth);
    return match == null ? 0 : text.codePointCount(0, match.start()) + 1;
  }

  private static Matcher searchFrom(String text, String regex, int start, String flags) {
    requirePositive(start);
    return compile(regex, flags)
        .matcher(new InterruptibleCharSequence(text))
        .region(TextFunctions.left(text, start - 1L).length(), text.length())
        .useAnchoringBounds(false)
        .useTransparentBounds(true);
  }

  private static @Nullable MatchResult nth(Matcher matcher, int nth) {
    requirePositive(nth);
    return matcher.results().skip(nth - 1L).findFirst().orElse(null);
  }

  private static void requirePositive(int number) {
    if (number < 1) {
      throw FunctionErrors.badArgument(
          "positions and matches count from 1, so there is no " + number);
    }
  }

  /** Translates a regular expression from PostgreSQL's syntax to Java's. */
  public static String toJava(String regex) {
    return Compiled.POSIX_SYNTAX
        .matcher(regex)
        .replaceAll(
            part ->
                Matcher.quoteReplacement(
                    part.group(1) != null
                        ? "\\p{" + StringUtils.capitalize(part.group(1)).replace("Xd", "XD") + "}"
                        : switch (part.group()) {
                          case "{" -> "\\{";
                          case "\\y" -> "\\b";
                          case "\\Y" -> "\\B";
                          case "\\m" -> "\\b(?=\\w)";
                          case "\\M" -> "\\b(?<=\\w)";
                          default -> part.group();
                        }));
  }

  private static String toJavaReplacement(MatchResult escapeMatch, int groups) {
    if (escapeMatch.group(1) == null || escapeMatch.group(1).equals("\\")) {
      return "\\" + escapeMatch.group().charAt(0);
    }
    int group = escapeMatch.group(1).equals("&") ? 0 : Integer.parseInt(escapeMatch.group(1));
    return group <= groups ? "$" + group : "";
  }

  public static Pattern compile(String regex, String flags) {
    return Compiled.PATTERNS.get(List.of(regex, flags));
  }

  private static Pattern compileUncached(String regex, String flags) {
    if (!CharMatcher.anyOf("gicnmsx").matchesAllOf(flags)) {
      throw FunctionErrors.badArgument(
          "the flags `" + flags + "` are not among g, i, c, n, m, s and x");
    }
    boolean ignoreCase = flags.lastIndexOf('i') > flags.lastIndexOf('c');
    int options =
        (CharMatcher.anyOf("nm").matchesAnyOf(flags) ? Pattern.MULTILINE : Pattern.DOTALL)
            | (ignoreCase ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : 0)
            | (flags.contains("x") ? Pattern.COMMENTS : 0);
    try {
      return Pattern.compile(toJava(regex), options | Pattern.UNIX_LINES);
    } catch (PatternSyntaxException e) {
      throw FunctionErrors.badArgument(
          "`" + regex + "` is not a regular expression: " + e.getDescription());
    }
  }
}
