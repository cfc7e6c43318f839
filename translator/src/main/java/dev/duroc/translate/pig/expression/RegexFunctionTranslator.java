package dev.duroc.translate.pig.expression;

import static dev.duroc.builtin.type.PigType.CHARARRAY;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.sql.function.regex.Regex;
import dev.duroc.sql.function.regex.SimilarPatterns;
import dev.duroc.sql.function.text.DialectTextFunctions;
import dev.duroc.sql.function.text.LikePattern;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.commons.lang3.Strings;

/** Translates LIKE and the string functions that need a regular expression in Pig. */
final class RegexFunctionTranslator {
  private static final Pattern PUNCTUATION = Pattern.compile("[\\\\.\\[\\]{}()*+?^$|]");
  private static final Pattern ANCHORED_END =
      Pattern.compile("(.*(?<!\\\\)(?:\\\\\\\\)*)(?:\\\\z|\\$)");

  /** A word boundary for the letters of any script. */
  private static final String WORD_BOUNDARY = Regex.of("\\y", "").javaBody();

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
          case "RLIKE" ->
              call.getOperands().get(1) instanceof RexCall pattern
                      && pattern.getOperator().getName().equals(DialectTextFunctions.WILDCARD_REGEX)
                      && ConstantFolder.valueOf(pattern) == null
                      && RexTranslator.constant(pattern, 1, String.class).equals("%_")
                  ? likeWithSets(
                      expressions.operand(call, 0),
                      expressions.operand(pattern, 0),
                      expressions.annotations())
                  : contains(call, "j", expressions);
          case "~", "~*" ->
              call.operandCount() == 2
                  ? contains(call, name.endsWith("*") ? "i" : "", expressions)
                  : null;
          case "!~", "!~*" -> contains(call, name.endsWith("*") ? "i" : "", expressions).not();
          case "REPLACE" -> replace(call, expressions);
          case "BTRIM", "LTRIM", "RTRIM" ->
              trim(!name.equals("RTRIM"), !name.equals("LTRIM"), call, expressions);
          case "REGEXP_REPLACE" -> replaceMatches(call, expressions);
          case "SIMILAR TO" -> similar(call, expressions);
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

  /** Replaces a string by another, where neither need be a constant. */
  static PigExpression replace(
      PigExpression text, PigExpression sought, PigExpression replacement) {
    PigExpression replaced =
        PigExpression.call(
            "REPLACE",
            CHARARRAY,
            text,
            sought.constant() instanceof String known
                ? PigExpression.literal(escape(known))
                : escaped(sought),
            replacement.constant() instanceof String known
                ? PigExpression.literal(Matcher.quoteReplacement(known))
                : escaped(replacement));
    return replacement.nullable()
        ? PigCalls.unlessNull(replaced, text, sought, replacement)
        : replaced;
  }

  private static PigExpression escaped(PigExpression text) {
    return PigCalls.replace(text, "\\p{Punct}", "\\\\$0");
  }

  private static PigExpression similar(RexCall call, RexTranslator expressions) {
    Regex regex =
        Regex.of(
            SimilarPatterns.toRegex(
                RexTranslator.constant(call, 1, String.class),
                RexTranslator.constant(call, 2, String.class)),
            "");
    expressions.annotations().note("MATCHES takes a regular expression: % is .* and _ is .");
    return PigCalls.matches(expressions.operand(call, 0), regex.javaFlags() + regex.javaBody());
  }

  /** Converts a pattern to a regular expression for each row. */
  private static PigExpression likeComputed(RexCall call, RexTranslator expressions) {
    String escape = RexTranslator.constant(call, 2, String.class);
    expressions
        .annotations()
        .note(
            "MATCHES takes a regular expression, so quote the pattern's punctuation, and make % into .* and _ into .");
    String escapedCharacter = escape.isEmpty() ? "((?!))" : escape(escape) + "(.)";
    PigExpression quoted =
        PigCalls.replace(
            expressions.operand(call, 1),
            "(?s)" + escapedCharacter + "|([^%\\w ])",
            "\\\\Q$1$2\\\\E");
    PigExpression regex =
        PigCalls.replace(PigCalls.replace(quoted, "%(?!\\\\E)", ".*"), "_(?!\\\\E)", ".");
    String flags = call.getOperator().getName().equals("ILIKE") ? "(?siu)" : "(?s)";
    return expressions
        .operand(call, 0)
        .compare(Expression.Op.MATCHES, PigCalls.concat(PigExpression.literal(flags), regex));
  }

  /** SQL Server's LIKE with a computed pattern, whose sets in brackets are also Java's. */
  private static PigExpression likeWithSets(
      PigExpression text, PigExpression pattern, ScriptAnnotations annotations) {
    annotations.note(
        "MATCHES takes a regular expression, so quote the pattern's punctuation, and make % into .* and _ into .");
    String outsideSets = "(?s)\\G((?:\\[\\^?[\\w-]+\\]|[%\\w ])*+)(.)";
    PigExpression quoted = PigCalls.replace(pattern, outsideSets, "$1\\\\Q$2\\\\E");
    PigExpression regex =
        PigCalls.replace(PigCalls.replace(quoted, "%", ".*"), "_(?![\\w-]*\\])", ".");
    return text.compare(
        Expression.Op.MATCHES, PigCalls.concat(PigExpression.literal("(?s)"), regex));
  }

  private static PigExpression like(RexCall call, RexTranslator expressions) {
    if (ConstantFolder.valueOf(call.getOperands().get(1)) == null) {
      return likeComputed(call, expressions);
    }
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
    // Without (?u), Java too disregards only the case of A to Z.
    Optional<PigExpression> unfolded =
        DialectFunctionTranslator.unfoldable(call.getOperands().get(0), expressions);
    String options =
        (anyLines ? "s" : "")
            + (call.getOperator().getName().equals("ILIKE")
                ? "iu"
                : unfolded.isPresent() ? "i" : "");
    String flags = options.isEmpty() ? "" : "(?" + options + ")";
    return unfolded
        .orElseGet(() -> expressions.operand(call, 0))
        .compare(Expression.Op.MATCHES, PigExpression.literal(flags + regex));
  }

  private static PigExpression contains(RexCall call, String flags, RexTranslator expressions) {
    Regex regex = Regex.of(RexTranslator.constant(call, 1, String.class), flags);
    if (!expressions.annotations().guards().needs(Guard.LINE_BREAKS)) {
      return PigCalls.matches(
          expressions.operand(call, 0), onOneLine(regex, expressions.annotations()));
    }
    String any = regex.javaFlags().contains("s") ? ".*" : "(?s:.*)";
    expressions.annotations().note("MATCHES must cover the whole text, hence .* at both ends.");
    return expressions
        .operand(call, 0)
        .compare(
            Expression.Op.MATCHES,
            PigExpression.literal(regex.javaFlags() + any + "(?:" + regex.javaBody() + ")" + any));
  }

  /** A pattern for the whole of a text that has a match, and no line break. */
  private static String onOneLine(Regex regex, ScriptAnnotations annotations) {
    String flags = regex.javaFlags().replaceAll("[sdm]", "").replace("(?)", "");
    String body = Strings.CS.removeStart(regex.javaBody(), "(?s)");
    if (body.contains(WORD_BOUNDARY) && !annotations.guards().needs(Guard.BYTES)) {
      body = body.replace(WORD_BOUNDARY, "\\b");
    }
    body = body.contains("|") ? "(?:" + body + ")" : body;
    String start = body.matches("\\^(?![*+?{]).*") ? body.substring(1) : ".*" + body;
    Matcher end = ANCHORED_END.matcher(start);
    boolean anchored = end.matches();
    annotations.note(
        anchored && !start.startsWith(".*")
            ? "MATCHES must cover the whole text, so it needs no ^ or $."
            : "MATCHES must cover the whole text, hence the .*");
    return flags + (anchored ? end.group(1) : start + ".*");
  }

  private static PigExpression replace(RexCall call, RexTranslator expressions) {
    PigExpression text = expressions.operand(call, 0);
    PigExpression sought = expressions.operand(call, 1);
    PigExpression replacement = expressions.operand(call, 2);
    PigExpression replaced = replace(text, sought, replacement);
    if (sought.constant() instanceof String known) {
      return known.isEmpty() ? PigCalls.unlessNull(text, text, replacement) : replaced;
    }
    PigExpression empty = sought.compare(Expression.Op.EQUAL, PigExpression.literal(""));
    return PigCalls.unlessNull(
        PigExpression.choice(empty, text, replaced), text, sought, replacement);
  }

  private static PigExpression replaceMatches(RexCall call, RexTranslator expressions) {
    boolean positioned =
        call.operandCount() > 3 && SqlTypeUtil.isNumeric(call.getOperands().get(3).getType());
    String flags = SearchFunctionTranslator.flags(call, positioned ? 5 : 3);
    int start = positioned ? SearchFunctionTranslator.number(call, 3, 1) : 1;
    int nth =
        positioned ? SearchFunctionTranslator.number(call, 4, 1) : flags.contains("g") ? 0 : 1;
    JavaPattern pattern = JavaPattern.of(call, 1, flags.replace("g", ""));
    String replacement = RexTranslator.constant(call, 2, String.class);
    PigExpression text = expressions.operand(call, 0);
    if (nth == 0 && start == 1) {
      return PigCalls.replace(text, pattern.regex(), pattern.replacement(replacement, 0));
    }
    expressions
        .annotations()
        .note(
            "REPLACE replaces every match, so the pattern takes in all that comes before the one wanted.");
    return PigCalls.replace(
        text,
        pattern.after(start, nth),
        "$1" + pattern.replacement(replacement, pattern.groupAfter(nth)));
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
    String run = anyOf(characters) + "+";
    String regex =
        Joiner.on('|').skipNulls().join(start ? "^" + run : null, end ? run + "\\z" : null);
    return characters.isEmpty() ? text : replace(text, regex, "");
  }

  /** A regular expression for any one of some characters. */
  static String anyOf(String characters) {
    return characters.length() == 1
        ? escape(characters)
        : "[" + escape(characters).replaceAll("[-&]", "\\\\$0") + "]";
  }

  static String escape(String text) {
    return PUNCTUATION.matcher(text).replaceAll("\\\\$0");
  }
}
