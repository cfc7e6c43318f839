package dev.duroc.translate.pig.expression;

import dev.duroc.builtin.type.PigType;
import dev.duroc.dialect.Collation;
import dev.duroc.sql.function.text.DialectTextFunctions;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;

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
          // A number that Pig prints has the same value with or without its trailing zeros.
          case "TRIM_SCALE" -> expressions.operand(call, 0);
          default -> null;
        });
  }

  private static PigExpression collationKey(
      Collation collation, PigExpression text, ScriptAnnotations annotations) {
    if (collation == Collation.NOCASE) {
      return asciiCase("LOWER", text, annotations);
    }
    annotations.note(
        collation.ignoresTrailingSpaces()
            ? "This SQL compares text without regard to case or trailing spaces."
            : "This SQL searches text without regard to case.");
    if (collation.ignoresAccents()) {
      annotations.caveat("It also disregards accents, which Pig cannot.");
    }
    PigExpression kept =
        collation.ignoresTrailingSpaces()
            ? PigExpression.call("RTRIM", PigType.CHARARRAY, text)
            : text;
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
