package dev.duroc.translate.sql.scalar;

import static dev.duroc.builtin.template.TargetDialect.DUROC;
import static dev.duroc.builtin.template.TargetDialect.HIVE;
import static dev.duroc.builtin.template.TargetDialect.MYSQL;
import static dev.duroc.builtin.template.TargetDialect.POSTGRESQL;
import static dev.duroc.builtin.template.TargetDialect.SNOWFLAKE;
import static dev.duroc.builtin.template.TargetDialect.SPARK;
import static dev.duroc.builtin.template.TargetDialect.TRINO;

import dev.duroc.builtin.template.TargetDialect;
import dev.duroc.translate.sql.query.Expr;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A regular expression of Java's, and its spelling for each dialect's own kind. */
record RegexConverter(String source) {
  private static final Pattern PART =
      Pattern.compile(
          "(?s)\\\\.|\\[\\^?]?(?:[^]\\\\]|\\\\.)*+]|\\(\\?[a-z]+\\)|\\(\\?<?[:=!>]?|[*+?}][?+]|.");
  private static final Pattern ONLY_IN_JAVA =
      Pattern.compile(
          "(?s)\\\\[QpPhHvVRXGZzek]|\\[.*(\\\\[pPQh]|&&|(?<!\\\\)\\[).*|\\(\\?(<|>|)|\\(\\?[a-z]+\\)|[*+?}]\\+");
  private static final Pattern BACKTRACKS = Pattern.compile("\\\\[1-9]|\\(\\?<?[=!]");
  private static final Pattern LAZY = Pattern.compile("[*+?}]\\?");
  private static final String ANY_CASE = "(?i)";

  /** The expression that matches any one of some characters. */
  static RegexConverter anyOf(String characters) {
    return new RegexConverter("[" + characters.replaceAll("[\\\\\\[\\]^&-]", "\\\\$0") + "]");
  }

  int groups() {
    return Pattern.compile(source).matcher("").groupCount();
  }

  /** The one text that it matches, if it is no more than that. */
  Optional<String> plainText() {
    boolean plain =
        !source.isEmpty()
            && parts().stream()
                .allMatch(part -> part.matches("[^\\\\.\\[\\]{}()*+?^$|]|\\\\[^\\w]"));
    return plain ? Optional.of(source.replaceAll("\\\\(.)", "$1")) : Optional.empty();
  }

  /** The pattern of LIKE that matches the same whole texts, if there is one without escapes. */
  Optional<String> like() {
    return source.matches("(\\.\\*|[\\p{L}\\p{N} ,:;@/#=-])+")
        ? Optional.of(source.replace(".*", "%"))
        : Optional.empty();
  }

  /** The same, matching only a whole text. */
  RegexConverter whole() {
    String flags = source.startsWith(ANY_CASE) ? ANY_CASE : "";
    String body = source.substring(flags.length());
    if (parts().contains("|")) {
      return new RegexConverter(flags + "^(?:" + body + ")$");
    }
    return new RegexConverter(
        flags
            + (body.startsWith("^") ? "" : "^")
            + body
            + (parts().lastIndexOf("$") == Math.max(0, parts().size() - 1) ? "" : "$"));
  }

  /** The same, with only one of its groups capturing, or with 0 none. */
  RegexConverter capturing(int group) {
    StringBuilder text = new StringBuilder();
    int seen = 0;
    for (String part : parts()) {
      text.append(part.equals("(") && ++seen != group ? "(?:" : part);
    }
    return new RegexConverter(text.toString());
  }

  /**
   * The pattern as a constant.
   *
   * @param extracts whether it matters which part of a text it matches
   */
  Expr in(TargetDialect dialect, boolean extracts) {
    if (dialect.isOneOf(DUROC, SPARK, HIVE, TRINO, MYSQL)) {
      return Expr.text(source);
    }
    StringBuilder text = new StringBuilder();
    for (String part : parts()) {
      boolean lacking =
          ONLY_IN_JAVA.matcher(part).matches()
              ? !(text.isEmpty() && part.equals(ANY_CASE) && dialect != SNOWFLAKE)
              : switch (dialect) {
                // One lazy quantifier makes PostgreSQL prefer the shortest match of the whole.
                case POSTGRESQL -> extracts && LAZY.matcher(part).matches();
                case SNOWFLAKE ->
                    part.startsWith("(?")
                        || BACKTRACKS.matcher(part).matches()
                        || LAZY.matcher(part).matches();
                default -> BACKTRACKS.matcher(part).matches();
              };
      if (lacking) {
        throw TranslationErrors.in(dialect, "`" + part + "` in a regular expression").toException();
      }
      text.append(
          dialect == POSTGRESQL && part.matches("\\\\[bB]")
              ? part.replace('b', 'y').replace('B', 'Y')
              : part);
    }
    return Expr.text(text.toString());
  }

  private List<String> parts() {
    return PART.matcher(source).results().map(MatchResult::group).toList();
  }
}
