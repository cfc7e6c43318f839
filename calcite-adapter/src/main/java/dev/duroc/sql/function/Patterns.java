package dev.duroc.sql.function;

import static dev.duroc.sql.function.ValueKind.BOOLEAN;
import static dev.duroc.sql.function.ValueKind.INTEGER;
import static dev.duroc.sql.function.ValueKind.TEXT;

import com.google.common.base.CharMatcher;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.duroc.algebra.Routine;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.commons.lang3.StringUtils;

/** LIKE, and the functions of regular expressions, which are Java's with POSIX's named classes. */
public final class Patterns {
  private Patterns() {}

  /** Compiled expressions, in a class of their own so that only a query that has one loads it. */
  private static final class Compiled {
    static final Cache<List<String>, Pattern> CACHE =
        CacheBuilder.newBuilder().maximumSize(256).build();
    static final Pattern POSIX_SYNTAX = Pattern.compile("\\[:([a-z]+):]|\\\\(.)");
    static final Pattern REPLACEMENT_SYNTAX = Pattern.compile("\\\\([1-9&\\\\])|[\\\\$]");
  }

  static Overload.Family family() {
    Overload.Family family = new Overload.Family(Patterns.class);
    family.add("LIKE", List.of(TEXT, TEXT, TEXT), BOOLEAN, "like");
    family.add("ILIKE", List.of(TEXT, TEXT, TEXT), BOOLEAN, "likeInAnyCase");
    family.add("REGEXP_LIKE", List.of(TEXT, TEXT), BOOLEAN, "contains");
    family.add("REGEXP_LIKE", List.of(TEXT, TEXT, TEXT), BOOLEAN, "contains");
    family.add("REGEXP_REPLACE", List.of(TEXT, TEXT, TEXT), TEXT, "replace");
    family.add("REGEXP_REPLACE", List.of(TEXT, TEXT, TEXT, TEXT), TEXT, "replace");
    family.add("REGEXP_EXTRACT", List.of(TEXT, TEXT, INTEGER), TEXT, "extract");
    return family;
  }

  /** A call of LIKE that parses its pattern only once, if the pattern is a constant. */
  static Optional<RexNode> withConstantPattern(
      RexBuilder builder, RexCall call, List<RexNode> arguments) {
    String name = call.getOperator().getName();
    if (!name.equals("LIKE") && !name.equals("ILIKE")) {
      return Optional.empty();
    }
    Span span = SourcePosition.of(call);
    if (Casts.constant(arguments.get(1)) instanceof String pattern
        && Casts.constant(arguments.get(2)) instanceof String escape) {
      try {
        Routine routine =
            name.equals("LIKE")
                ? Routine.of(name, Patterns.class, "matches")
                    .binding(LikePattern.parse(pattern, escape))
                : Routine.of(name, Patterns.class, "matchesLower")
                    .binding(lowerPattern(pattern, escape));
        return Optional.of(routine.call(builder, call.getType(), arguments.subList(0, 1)));
      } catch (DurocException e) {
        throw e.orAt(span);
      }
    }
    return Optional.empty();
  }

  public static boolean matches(LikePattern pattern, String text) {
    return pattern.matches(text);
  }

  public static boolean matchesLower(LikePattern pattern, String text) {
    return pattern.matches(TextFunctions.lower(text));
  }

  public static boolean like(String text, String pattern, String escape) {
    return LikePattern.parse(pattern, escape).matches(text);
  }

  public static boolean likeInAnyCase(String text, String pattern, String escape) {
    return matchesLower(lowerPattern(pattern, escape), text);
  }

  public static boolean contains(String text, String regex) {
    return contains(text, regex, "");
  }

  public static boolean contains(String text, String regex, String flags) {
    return compile(regex, flags).matcher(text).find();
  }

  public static String replace(String text, String regex, String replacement) {
    return replace(text, regex, replacement, "");
  }

  /** Replaces the first match, or all with the flag {@code g}. {@code \1} is the first group. */
  public static String replace(String text, String regex, String replacement, String flags) {
    Matcher matcher = compile(regex, flags).matcher(text);
    String template =
        Compiled.REPLACEMENT_SYNTAX
            .matcher(replacement)
            .replaceAll(mark -> Matcher.quoteReplacement(inJava(mark, matcher.groupCount())));
    return flags.contains("g") ? matcher.replaceAll(template) : matcher.replaceFirst(template);
  }

  /** Hive's function: a group of the first match, or the empty string. */
  public static String extract(String text, String regex, int group) {
    Matcher matcher = compile(regex, "").matcher(text);
    if (group < 0 || group > matcher.groupCount()) {
      throw Failures.badArgument("the expression `" + regex + "` has no group " + group);
    }
    return matcher.find() ? Objects.toString(matcher.group(group), "") : "";
  }

  /** Java's spelling of a regular expression that was written for PostgreSQL. */
  public static String toJava(String regex) {
    return Compiled.POSIX_SYNTAX
        .matcher(regex)
        .replaceAll(
            part ->
                Matcher.quoteReplacement(
                    part.group(1) != null
                        ? "\\p{" + StringUtils.capitalize(part.group(1)).replace("Xd", "XD") + "}"
                        : switch (part.group(2)) {
                          case "y" -> "\\b";
                          case "Y" -> "\\B";
                          case "m" -> "\\b(?=\\w)";
                          case "M" -> "\\b(?<=\\w)";
                          default -> part.group();
                        }));
  }

  private static LikePattern lowerPattern(String pattern, String escape) {
    return new LikePattern(
        LikePattern.parse(pattern, escape).parts().stream().map(TextFunctions::lower).toList());
  }

  private static String inJava(MatchResult mark, int groups) {
    if (mark.group(1) == null || mark.group(1).equals("\\")) {
      return "\\" + mark.group().charAt(0);
    }
    int group = mark.group(1).equals("&") ? 0 : Integer.parseInt(mark.group(1));
    return group <= groups ? "$" + group : "";
  }

  private static Pattern compile(String regex, String flags) {
    List<String> key = List.of(regex, flags);
    Pattern pattern = Compiled.CACHE.getIfPresent(key);
    if (pattern != null) {
      return pattern;
    }
    if (!CharMatcher.anyOf("gic").matchesAllOf(flags)) {
      throw Failures.badArgument("the flags `" + flags + "` are not among `g`, `i` and `c`");
    }
    try {
      int anyCase = flags.contains("i") ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : 0;
      pattern = Pattern.compile(toJava(regex), Pattern.DOTALL | anyCase);
    } catch (PatternSyntaxException e) {
      throw Failures.badArgument(
          "`" + regex + "` is not a regular expression: " + e.getDescription());
    }
    Compiled.CACHE.put(key, pattern);
    return pattern;
  }
}
