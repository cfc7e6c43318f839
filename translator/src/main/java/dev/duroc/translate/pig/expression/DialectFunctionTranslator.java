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
