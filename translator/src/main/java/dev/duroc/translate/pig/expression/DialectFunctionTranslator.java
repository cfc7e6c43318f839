package dev.duroc.translate.pig.expression;

import dev.duroc.builtin.type.PigType;
import dev.duroc.dialect.Collation;
import dev.duroc.sql.function.text.DialectTextFunctions;
import java.util.Optional;
import java.util.regex.Matcher;
import org.apache.calcite.rex.RexCall;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Translates the functions that the macros and collations of other dialects leave in a plan. */
final class DialectFunctionTranslator {
  private DialectFunctionTranslator() {}

  static Optional<PigExpression> translate(RexCall call, RexTranslator expressions) {
    return Optional.ofNullable(
        switch (call.getOperator().getName()) {
          case DialectTextFunctions.COLLATION_KEY ->
              collationKey(
                  Collation.valueOf(RexTranslator.constant(call, 1, String.class)),
                  expressions.operand(call, 0),
                  expressions.annotations());
          case "$ASCII_UPPER" ->
              asciiCase("UPPER", expressions.operand(call, 0), expressions.annotations());
          case "$ASCII_LOWER" ->
              asciiCase("LOWER", expressions.operand(call, 0), expressions.annotations());
          case "$OCCURRENCE" -> occurrence(call, expressions);
          case "$PATTERN_INDEX" -> patternIndex(call, expressions);
          case "$REPLACE_IGNORING_CASE" ->
              PigCalls.replace(
                  expressions.operand(call, 0),
                  "(?iu)"
                      + StringUtils.defaultIfEmpty(
                          RegexFunctionTranslator.escape(
                              RexTranslator.constant(call, 1, String.class)),
                          "(?!)"),
                  Matcher.quoteReplacement(RexTranslator.constant(call, 2, String.class)));
          // A number that Pig prints has the same value with or without its trailing zeros.
          case "TRIM_SCALE" -> expressions.operand(call, 0);
          default -> null;
        });
  }

  /** The position of the nth occurrence of a string, where occurrences may overlap. */
  private static @Nullable PigExpression occurrence(RexCall call, RexTranslator expressions) {
    String part =
        "(?=" + RegexFunctionTranslator.escape(RexTranslator.constant(call, 1, String.class)) + ")";
    int start = SearchFunctionTranslator.number(call, 2, 1);
    int nth = SearchFunctionTranslator.number(call, 3, 1);
    if (start < 1 || nth < 1) {
      return null;
    }
    return SearchFunctionTranslator.positionAfter(
        expressions.operand(call, 0),
        "(?s)^(.{" + (start - 1) + "}(?>.*?" + part + ".){" + (nth - 1) + "}.*?)" + part);
  }

  private static PigExpression patternIndex(RexCall call, RexTranslator expressions) {
    String pattern = RexTranslator.constant(call, 0, String.class);
    String rest =
        DialectTextFunctions.wildcardRegex(pattern.substring(1), "%_").substring("(?s)^".length());
    return SearchFunctionTranslator.positionAfter(
        expressions.operand(call, 1), "(?s)^(.*?)" + rest);
  }

  private static PigExpression collationKey(
      Collation collation, PigExpression text, ScriptAnnotations annotations) {
    if (collation == Collation.NOCASE) {
      annotations.note("SQLite disregards case here.");
      return asciiCase("LOWER", text, annotations);
    }
    boolean trims =
        collation.ignoresTrailingSpaces() && annotations.guards().needs(Guard.TRAILING_SPACES);
    annotations.note(
        annotations.dialect()
            + " compares text without regard to case"
            + (trims ? " or trailing spaces." : "."));
    if (collation.ignoresAccents()) {
      annotations.caveat("It also disregards accents, which Pig cannot.");
    }
    PigExpression kept = trims ? PigExpression.call("RTRIM", PigType.CHARARRAY, text) : text;
    return PigExpression.call(
        collation.ignoresAccents() ? "UPPER" : "LOWER", PigType.CHARARRAY, kept);
  }

  private static PigExpression asciiCase(
      String function, PigExpression text, ScriptAnnotations annotations) {
    annotations.caveat(
        "Pig's " + function + " changes the case of any letter, and SQLite only of A to Z.");
    return PigExpression.call(function, PigType.CHARARRAY, text);
  }
}
