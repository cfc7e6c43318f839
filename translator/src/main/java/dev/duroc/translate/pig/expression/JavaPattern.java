package dev.duroc.translate.pig.expression;

import com.google.common.base.CharMatcher;
import dev.duroc.sql.function.regex.Regex;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.calcite.rex.RexCall;

/** A constant regular expression of SQL, for which Java's engine finds the same matches. */
record JavaPattern(Regex compiled) {
  private static final Pattern BACK_REFERENCE = Pattern.compile("\\\\(?:[1-9]|k<)");
  private static final Pattern REPLACEMENT_PART =
      Pattern.compile("\\\\[&1-9\\\\]?|\\$|(?<=^|\\\\[&1-9])\\d");
  private static final Pattern ASSERTION =
      Pattern.compile("\\\\[bBAzZG]|\\(\\?<?[=!]|\\$|(?<!\\[)\\^");

  /** The pattern in a call's operand. Fails if Java would choose other matches. */
  static JavaPattern of(RexCall call, int index, String flags) {
    Regex regex = Regex.of(RexTranslator.constant(call, index, String.class), flags);
    if (!regex.matchesAsInJava()) {
      throw RexTranslator.unsupported(call.getOperator().getName() + " with this pattern")
          .because("of several matches at one place, SQL takes the longest and Pig the first")
          .fix("start the pattern with `(?j)`, so that SQL too takes the first")
          .toException();
    }
    return new JavaPattern(regex);
  }

  /** The pattern in Java's syntax, with flags only if they can matter. */
  String regex() {
    String body = compiled.javaBody();
    boolean plain =
        compiled.javaFlags().matches("\\(\\?[sd]*\\)")
            && CharMatcher.anyOf(".^$").matchesNoneOf(body.replaceAll("\\\\.|\\[[^]]*]", ""));
    return (plain ? "" : compiled.javaFlags()) + body;
  }

  int groups() {
    return compiled.groupCount();
  }

  /** Whether a match may have no characters. */
  boolean mayBeEmpty() {
    String body =
        ASSERTION
            .matcher(compiled.javaBody())
            .replaceAll(found -> found.group().startsWith("(") ? "(?:|" : "(?:)");
    try {
      return Pattern.matches(compiled.javaFlags() + body, "");
    } catch (PatternSyntaxException unknown) {
      return true;
    }
  }

  void requireNonEmpty() {
    if (mayBeEmpty()) {
      throw RexTranslator.unsupported(
              "counting the matches of a pattern that can match no characters")
          .toException();
    }
  }

  void requireSameGroups() {
    if (!compiled.capturesAsInJava()) {
      throw RexTranslator.unsupported("the groups of this pattern")
          .because("SQL and Pig may divide a match among them differently")
          .fix("start the pattern with `(?j)`, so that SQL does as Pig does")
          .toException();
    }
  }

  /**
   * A pattern for the nth match at or after a position, both counted from 1. Its first group is all
   * that precedes the match, which is the group {@link #groupAfter}.
   */
  String after(int start, int nth) {
    if (start < 1 || nth < 1 || BACK_REFERENCE.matcher(compiled.javaBody()).find()) {
      throw RexTranslator.unsupported("choosing among the matches of this pattern").toException();
    } else if (nth > 1) {
      requireNonEmpty();
    }
    String any = compiled.javaFlags().contains("s") ? "." : "(?s:.)";
    String skipped = start == 1 ? "" : any + "{" + (start - 1) + "}";
    String earlier =
        nth == 1 ? "" : "(?>" + any + "*?(?:" + compiled.javaBody() + ")){" + (nth - 1) + "}";
    return compiled.javaFlags()
        + "\\A("
        + skipped
        + earlier
        + any
        + "*?)("
        + compiled.javaBody()
        + ")";
  }

  /** Converts a replacement to Java's syntax, for a match that is the given group. */
  String replacement(String written, int match) {
    return REPLACEMENT_PART
        .matcher(written)
        .replaceAll(
            part -> {
              String text = part.group();
              int group = text.length() == 2 ? "&123456789".indexOf(text.charAt(1)) : -1;
              if (group > 0) {
                requireSameGroups();
              }
              // A digit is escaped, so that it cannot extend the number of a group before it.
              return Matcher.quoteReplacement(
                  group < 0
                      ? "\\" + text.charAt(0)
                      : group <= groups() ? "$" + (match + group) : "");
            });
  }

  int groupAfter(int nth) {
    return 2 + (nth == 1 ? 0 : groups());
  }
}
