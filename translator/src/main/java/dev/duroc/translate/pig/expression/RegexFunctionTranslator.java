package dev.duroc.translate.pig.expression;

import static dev.duroc.builtin.type.PigType.CHARARRAY;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.sql.function.regex.Regex;
import dev.duroc.sql.function.text.LikePattern;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexCall;

/** Translates LIKE and the string functions that need a regular expression in Pig. */
final class RegexFunctionTranslator {
  private static final Pattern PUNCTUATION = Pattern.compile("[\\\\.\\[\\]{}()*+?^$|]");

  private RegexFunctionTranslator() {}

  static Optional<PigExpression> translate(RexCall call, RexTranslator expressions) {
    String name = call.getOperator().getName();
    return Optional.ofNullable(
        switch (name) {
          case "LIKE", "ILIKE" -> like(call, expressions);
          case "REGEXP_LIKE" ->
              contains(
                  call,
                  call.operandCount() > 2 ? RexTranslator.constant(call, 2, String.class) : "",
                  expressions);
          case "RLIKE" -> contains(call, "j", expressions);
          case "~", "~*" ->
              call.operandCount() == 2
                  ? contains(call, name.endsWith("*") ? "i" : "", expressions)
                  : null;
          case "!~", "!~*" -> contains(call, name.endsWith("*") ? "i" : "", expressions).not();
          case "REPLACE" -> replace(call, expressions);
          case "BTRIM", "LTRIM", "RTRIM" ->
              trim(!name.equals("RTRIM"), !name.equals("LTRIM"), call, expressions);
          case "REGEXP_REPLACE" -> replaceMatches(call, expressions);
          case "SPLIT_PART" -> splitPart(call, expressions);
          default -> null;
        });
  }

  static PigExpression replace(PigExpression text, String regex, String replacement) {
    return PigExpression.call(
        "REPLACE",
        CHARARRAY,
        text,
        PigExpression.literal(regex),
        PigExpression.literal(Matcher.quoteReplacement(replacement)));
  }

  private static PigExpression like(RexCall call, RexTranslator expressions) {
    LikePattern pattern =
        LikePattern.parse(
            RexTranslator.constant(call, 1, String.class),
            RexTranslator.constant(call, 2, String.class));
    String regex =
        pattern.parts().stream()
            .map(part -> escape(part).replace(LikePattern.ANY_CHARACTER, '.'))
            .collect(joining(".*"));
    boolean anyLines =
        (pattern.parts().size() > 1
                || pattern.parts().get(0).indexOf(LikePattern.ANY_CHARACTER) >= 0)
            && expressions.annotations().guards().needs(Guard.LINE_BREAKS);
    expressions
        .annotations()
        .note(
            "MATCHES takes a regular expression: % is .* and _ is ."
                + (anyLines ? " (and (?s) lets . match a line break)." : ""));
    String options =
        (anyLines ? "s" : "") + (call.getOperator().getName().equals("ILIKE") ? "iu" : "");
    String flags = options.isEmpty() ? "" : "(?" + options + ")";
    return expressions
        .operand(call, 0)
        .compare(Expression.Op.MATCHES, PigExpression.literal(flags + regex));
  }

  private static PigExpression contains(RexCall call, String flags, RexTranslator expressions) {
    Regex regex = Regex.of(RexTranslator.constant(call, 1, String.class), flags);
    String any = regex.javaFlags().contains("s") ? ".*" : "(?s:.*)";
    expressions.annotations().note("MATCHES must cover the whole text, hence .* at both ends.");
    return expressions
        .operand(call, 0)
        .compare(
            Expression.Op.MATCHES,
            PigExpression.literal(regex.javaFlags() + any + "(?:" + regex.javaBody() + ")" + any));
  }

  private static PigExpression replace(RexCall call, RexTranslator expressions) {
    String sought = RexTranslator.constant(call, 1, String.class);
    PigExpression text = expressions.operand(call, 0);
    return sought.isEmpty()
        ? text
        : replace(text, escape(sought), RexTranslator.constant(call, 2, String.class));
  }

  private static PigExpression replaceMatches(RexCall call, RexTranslator expressions) {
    String flags =
        call.operandCount() == 4
                && RexTranslator.constant(call, 3, Object.class) instanceof String given
            ? given
            : "";
    String replacement = RexTranslator.constant(call, 2, String.class);
    if (!flags.contains("g") || replacement.contains("\\")) {
      throw RexTranslator.unsupported(
              "REGEXP_REPLACE without 'g', or with a backslash in its replacement,")
          .toException();
    }
    Regex regex = Regex.of(RexTranslator.constant(call, 1, String.class), flags.replace("g", ""));
    if (!regex.matchesAsInJava()) {
      throw RexTranslator.unsupported("REGEXP_REPLACE with this pattern")
          .because("of several matches at one place, SQL takes the longest and Pig the first")
          .fix("start the pattern with `(?j)`, so that SQL too takes the first")
          .toException();
    }
    return replace(expressions.operand(call, 0), regex.javaFlags() + regex.javaBody(), replacement);
  }

  private static PigExpression trim(
      boolean start, boolean end, RexCall call, RexTranslator expressions) {
    PigExpression text = expressions.operand(call, 0);
    String characters =
        call.operandCount() == 1 ? " " : RexTranslator.constant(call, 1, String.class);
    if (characters.equals(" ")) {
      if (start && end && !expressions.annotations().guards().needs(Guard.WHITESPACE)) {
        return PigExpression.call("TRIM", CHARARRAY, text);
      } else if (start && end) {
        expressions
            .annotations()
            .note(
                "Pig's TRIM would also remove tabs and line breaks, and SQL's removes only spaces.");
      }
      PigExpression trimmed = start ? PigExpression.call("LTRIM", CHARARRAY, text) : text;
      return end ? PigExpression.call("RTRIM", CHARARRAY, trimmed) : trimmed;
    }
    String run = "[" + escape(characters).replaceAll("[-&]", "\\\\$0") + "]+";
    String regex =
        Joiner.on('|').skipNulls().join(start ? "^" + run : null, end ? run + "\\z" : null);
    return characters.isEmpty() ? text : replace(text, regex, "");
  }

  private static PigExpression splitPart(RexCall call, RexTranslator expressions) {
    String delimiter = escape(RexTranslator.constant(call, 1, String.class));
    int number = RexTranslator.constant(call, 2, Integer.class);
    if (number < 1 || delimiter.isEmpty()) {
      throw RexTranslator.unsupported("SPLIT_PART from the end, or with no delimiter,")
          .toException();
    }
    String before = number == 1 ? "" : "(?:(?>.*?" + delimiter + ")|.*+){" + (number - 1) + "}";
    String regex = "(?s)^" + before + "(.*?)(?:" + delimiter + "|\\z)";
    return PigExpression.call(
        "REGEX_EXTRACT",
        CHARARRAY,
        expressions.operand(call, 0),
        PigExpression.literal(regex),
        PigExpression.literal(1));
  }

  static String escape(String text) {
    return PUNCTUATION.matcher(text).replaceAll("\\\\$0");
  }
}
