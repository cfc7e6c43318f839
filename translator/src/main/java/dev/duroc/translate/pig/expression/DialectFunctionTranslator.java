package dev.duroc.translate.pig.expression;

import com.google.common.base.Ascii;
import dev.duroc.builtin.type.PigType;
import dev.duroc.dialect.Collation;
import dev.duroc.sql.function.text.DialectTextFunctions;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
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

    int start = SearchFunctionTranslator.number(call, 2, 1);
    int nth = SearchFunctionTranslator.number(call, 3, 1);
    if (start == -1 && nth == 1) {
      return NumericCoercion.plus(
          PigExpression.call(
              "LAST_INDEX_OF",
              PigType.INT,
              expressions.operand(call, 0),
              expressions.operand(call, 1)),
          1);
    } else if (start < 1 || nth < 1) {
      return null;
    }
    String part =
        "(?=" + RegexFunctionTranslator.escape(RexTranslator.constant(call, 1, String.class)) + ")";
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
    PigExpression kept = trims ? PigExpression.call("RTRIM", PigType.CHARARRAY, text) : text;
    return collation.ignoresAccents()
        ? PigExpression.call("UPPER", PigType.CHARARRAY, withoutAccents(kept, annotations))
        : PigExpression.call("LOWER", PigType.CHARARRAY, kept);
  }

  private static PigExpression withoutAccents(PigExpression text, ScriptAnnotations annotations) {
    annotations.caveat(
        "It also disregards accents, and the script only those that the data has now.");
    Map<String, String> accented = new TreeMap<>();
    for (char letter : annotations.letters().of(text)) {
      String base = Collation.GENERAL_CI.key(String.valueOf(letter));
      if (!base.equals(String.valueOf(letter).toUpperCase(Locale.ROOT))) {
        accented.merge(base, String.valueOf(letter), String::concat);
      }
    }
    PigExpression plain = text;
    if (!accented.isEmpty() && annotations.guards().needs(Guard.FOREIGN_LETTERS)) {
      for (Map.Entry<String, String> same : accented.entrySet()) {
        plain = PigCalls.replace(plain, "[" + same.getValue() + "]", same.getKey());
      }
    }
    return plain;
  }

  /** The operand of a key in SQLite's NOCASE, if Pig's LOWER would change other letters of it. */
  static Optional<PigExpression> unfoldable(RexNode key, RexTranslator expressions) {
    if (!(key instanceof RexCall call
        && call.getOperator().getName().equals(DialectTextFunctions.COLLATION_KEY)
        && RexTranslator.constant(call, 1, String.class).equals(Collation.NOCASE.name()))) {
      return Optional.empty();
    }
    return Optional.of(expressions.operand(call, 0))
        .filter(text -> changesOtherLetters("LOWER", text, expressions.annotations()));
  }

  private static boolean changesOtherLetters(
      String function, PigExpression text, ScriptAnnotations annotations) {
    return annotations.letters().of(text).stream()
            .anyMatch(function.equals("UPPER") ? Character::isLowerCase : Character::isUpperCase)
        && annotations.guards().needs(Guard.FOREIGN_LETTERS);
  }

  private static PigExpression asciiCase(
      String function, PigExpression text, ScriptAnnotations annotations) {
    annotations.caveat(
        "Pig's " + function + " changes the case of any letter, and SQLite only of A to Z.");
    if (!changesOtherLetters(function, text, annotations)) {
      return PigExpression.call(function, PigType.CHARARRAY, text);
    }
    annotations.note("The data has other letters, so replace A to Z one by one.");
    PigExpression changed = text;
    for (char letter = 'a'; letter <= 'z'; letter++) {
      String lower = String.valueOf(letter);
      String upper = Ascii.toUpperCase(lower);
      changed =
          function.equals("UPPER")
              ? PigCalls.replace(changed, lower, upper)
              : PigCalls.replace(changed, upper, lower);
    }
    return changed;
  }
}
