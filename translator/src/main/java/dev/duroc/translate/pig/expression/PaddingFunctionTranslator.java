package dev.duroc.translate.pig.expression;

import com.google.common.primitives.Ints;
import dev.duroc.builtin.type.PigType;
import dev.duroc.latin.syntax.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.util.Util;

/** The functions that build a text out of copies and pieces. */
final class PaddingFunctionTranslator {
  private static final int LONGEST_PADDING = 1000;

  private PaddingFunctionTranslator() {}

  static Optional<PigExpression> translate(RexCall call, RexTranslator expressions) {
    return Optional.ofNullable(
        switch (call.getOperator().getName()) {
          case "LPAD" -> pad(true, call, expressions);
          case "RPAD" -> pad(false, call, expressions);
          case "REPEAT" -> repeat(call, expressions);
          case "CONCAT_WS" -> joined(call, expressions);
          default -> null;
        });
  }

  private static PigExpression pad(boolean left, RexCall call, RexTranslator expressions) {
    int width =
        Ints.saturatedCast(Math.max(0, RexTranslator.constant(call, 1, Number.class).longValue()));
    String fill = call.operandCount() > 2 ? RexTranslator.constant(call, 2, String.class) : " ";
    if (fill.isEmpty() || width > LONGEST_PADDING) {
      throw RexTranslator.refusal(
              "padding with nothing, or to more than " + LONGEST_PADDING + " characters,")
          .toException();
    }
    expressions
        .annotations()
        .note(
            "Pig cannot pad, so add what is missing from a run of padding, and cut the text to length.");
    PigExpression text = expressions.operand(call, 0);
    PigExpression padding = PigExpression.literal(fill.repeat(width).substring(0, width));
    PigExpression zero = PigExpression.literal(0);
    PigExpression size = PigExpression.call("SIZE", PigType.LONG, text);
    PigExpression missing =
        PigExpression.choice(
            size.compare(Expression.Op.LESS, PigExpression.literal(width)),
            PigExpression.literal(width)
                .apply(Expression.Op.SUBTRACT, size.cast(PigType.INT), PigType.INT),
            zero);
    List<PigExpression> parts =
        left
            ? List.of(
                PigExpression.call("SUBSTRING", PigType.CHARARRAY, padding, zero, missing), text)
            : List.of(text, padding);
    PigExpression padded =
        PigExpression.call(
            "SUBSTRING",
            PigType.CHARARRAY,
            StringFunctionTranslator.concat(parts),
            zero,
            PigExpression.literal(width));
    return left && text.nullable()
        ? PigExpression.strict(
            PigExpression.choice(text.isNull(), PigExpression.nullOf(PigType.CHARARRAY), padded)
                .expression(),
            PigType.CHARARRAY,
            text)
        : padded;
  }

  /** Pads nothing with so many spaces, and puts the text in place of each. */
  private static PigExpression repeat(RexCall call, RexTranslator expressions) {
    PigExpression count = expressions.operand(call, 1);
    PigExpression width =
        StringFunctionTranslator.concat(
            List.of(
                PigExpression.literal("%"),
                count.cast(PigType.CHARARRAY),
                PigExpression.literal("s")));
    expressions
        .annotations()
        .note("Pig cannot repeat, so print that many spaces and replace each.");
    PigExpression copies =
        RegexFunctionTranslator.replace(
            PigExpression.call("SPRINTF", PigType.CHARARRAY, width, PigExpression.literal("")),
            " ",
            RexTranslator.constant(call, 0, String.class));
    return PigExpression.choice(
        count.compare(Expression.Op.GREATER, PigExpression.literal(0)),
        copies,
        PigExpression.literal(""));
  }

  /** Puts the separator before each part that is there, and takes the first off again. */
  private static PigExpression joined(RexCall call, RexTranslator expressions) {
    String separator = RexTranslator.constant(call, 0, String.class);
    List<PigExpression> parts = Util.skip(expressions.operands(call));
    boolean startsFilled = !parts.get(0).nullable();
    List<PigExpression> pieces = new ArrayList<>();
    for (PigExpression part : parts) {
      PigExpression piece =
          pieces.isEmpty() && startsFilled
              ? part
              : StringFunctionTranslator.concat(List.of(PigExpression.literal(separator), part));
      pieces.add(ConditionalTranslator.coalesce(piece, PigExpression.literal("")));
    }
    PigExpression all = StringFunctionTranslator.concat(pieces);
    return startsFilled
        ? all
        : RegexFunctionTranslator.replace(all, "^" + RegexFunctionTranslator.escape(separator), "");
  }
}
