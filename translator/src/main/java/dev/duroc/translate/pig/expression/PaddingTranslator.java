package dev.duroc.translate.pig.expression;

import static dev.duroc.translate.pig.expression.PigCalls.choose;
import static dev.duroc.translate.pig.expression.PigCalls.compare;
import static dev.duroc.translate.pig.expression.PigCalls.concat;
import static dev.duroc.translate.pig.expression.PigCalls.integer;
import static dev.duroc.translate.pig.expression.PigCalls.minus;
import static dev.duroc.translate.pig.expression.PigCalls.size;
import static dev.duroc.translate.pig.expression.PigCalls.sprintf;
import static dev.duroc.translate.pig.expression.PigCalls.strictIn;
import static dev.duroc.translate.pig.expression.PigCalls.substring;
import static dev.duroc.translate.pig.expression.PigCalls.text;
import static dev.duroc.translate.pig.expression.PigCalls.unlessNull;

import dev.duroc.builtin.type.PigType;
import dev.duroc.latin.syntax.Expression;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.commons.lang3.StringUtils;

/** Translates the functions that pad or repeat a string. */
final class PaddingTranslator {
  /** The longest padding that is written out in the script. */
  private static final int MAX_WRITTEN = 100;

  /** The length of the run from which a textbook script cuts padding of a computed width. */
  static final int WRITTEN_RUN = 40;

  private PaddingTranslator() {}

  static Optional<PigExpression> translate(RexCall call, RexTranslator expressions) {
    String name = call.getOperator().getName();
    return Optional.ofNullable(
        switch (name) {
          case "LPAD", "RPAD" ->
              pad(name.equals("LPAD"), expressions.operands(call), expressions.annotations());
          case "REPEAT" ->
              repeat(
                  expressions.operand(call, 0),
                  expressions.operand(call, 1),
                  expressions.annotations());
          case "SPACE" ->
              repeat(text(" "), expressions.operand(call, 0), expressions.annotations());
          default -> null;
        });
  }

  private static PigExpression pad(
      boolean left, List<PigExpression> operands, ScriptAnnotations annotations) {
    PigExpression text = operands.get(0);
    PigExpression fill = operands.size() > 2 ? operands.get(2) : text(" ");
    Optional<PigExpression> written = writtenRun(fill, operands.get(1), annotations);
    PigExpression width =
        written.isPresent()
            ? operands.get(1)
            : StringFunctionTranslator.atLeastZero(operands.get(1));
    if (" ".equals(fill.constant()) && width.constant() instanceof Integer count && count > 0) {
      return sprintf("%" + (left ? "" : "-") + count + "." + count + "s", text);
    }
    annotations.note(
        left
            ? "Pig has no LPAD, so cut what is missing from a run of padding, and put it in front."
            : "Pig has no RPAD, so append a run of padding, and cut the text to length.");
    PigExpression padding =
        fill.constant() instanceof String run
                && width.constant() instanceof Integer count
                && count <= MAX_WRITTEN
            ? text(StringUtils.left(run.repeat(count), count))
            : written.orElseGet(() -> repeat(fill, width, annotations));
    if (left
        && !text.guardedBy(annotations.guards()).nullable()
        && !annotations.guards().needs(Guard.LONG_TEXT)) {
      return concat(substring(padding, integer(0), minus(width, length(text))), text);
    }
    PigExpression missing =
        choose(
            size(text).compare(Expression.Op.LESS, width), minus(width, length(text)), integer(0));
    PigExpression padded =
        substring(
            left ? concat(substring(padding, integer(0), missing), text) : concat(text, padding),
            integer(0),
            width);
    return left || (width.nullable() && written.isEmpty())
        ? unlessNull(padded, text, operands.get(1), fill)
        : strictIn(padded, text, width, fill);
  }

  private static PigExpression length(PigExpression text) {
    return text.constant() instanceof String known
        ? integer(known.length())
        : size(text).cast(PigType.INT);
  }

  /** A run of one character, if it may be assumed to be long enough for a computed count. */
  private static Optional<PigExpression> writtenRun(
      PigExpression fill, PigExpression count, ScriptAnnotations annotations) {
    return fill.constant() instanceof String character
            && character.length() == 1
            && count.constant() == null
            && !annotations.guards().needs(Guard.LONG_PADDING)
        ? Optional.of(text(character.repeat(WRITTEN_RUN)))
        : Optional.empty();
  }

  /** Pads an empty string to {@code count} spaces, then replaces each space with the string. */
  private static PigExpression repeat(
      PigExpression text, PigExpression count, ScriptAnnotations annotations) {
    Optional<PigExpression> written = writtenRun(text, count, annotations);
    if (written.isPresent()) {
      annotations.note("Pig cannot repeat, so cut that many characters from a run of them.");
      return substring(written.get(), integer(0), count);
    } else if (text.constant() instanceof String part
        && count.constant() instanceof Integer known
        && known > 0
        && (long) known * part.length() <= WRITTEN_RUN) {
      return text(part.repeat(known));
    } else if (count.constant() instanceof Integer known && known > 0 && known <= 3) {
      return StringFunctionTranslator.concat(Collections.nCopies(known, text));
    }
    annotations.note("Pig cannot repeat, so print that many spaces and replace each.");
    PigExpression spaces;
    if (count.constant() instanceof Integer known) {
      spaces = known > 0 ? sprintf("%" + known + "s", text("")) : text("");
    } else {
      PigExpression format = concat(text("%"), count.cast(PigType.CHARARRAY), text("s"));
      spaces =
          choose(
              compare(count, Expression.Op.GREATER, 0),
              PigExpression.call("SPRINTF", PigType.CHARARRAY, format, text("")),
              text(""));
    }
    return " ".equals(text.constant())
        ? strictIn(spaces, count)
        : RegexFunctionTranslator.replace(strictIn(spaces, count), text(" "), text);
  }
}
