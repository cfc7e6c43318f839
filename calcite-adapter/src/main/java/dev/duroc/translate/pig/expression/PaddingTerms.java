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
final class PaddingTerms {
  private static final int LONGEST_PADDING = 1000;

  private PaddingTerms() {}

  static Optional<Term> translate(RexCall call, Terms terms) {
    return Optional.ofNullable(
        switch (call.getOperator().getName()) {
          case "LPAD" -> pad(true, call, terms);
          case "RPAD" -> pad(false, call, terms);
          case "REPEAT" -> repeat(call, terms);
          case "CONCAT_WS" -> joined(call, terms);
          default -> null;
        });
  }

  private static Term pad(boolean left, RexCall call, Terms terms) {
    int width = Ints.saturatedCast(Math.max(0, Terms.constant(call, 1, Number.class).longValue()));
    String fill = call.operandCount() > 2 ? Terms.constant(call, 2, String.class) : " ";
    if (fill.isEmpty() || width > LONGEST_PADDING) {
      throw Terms.refusal(
              "padding with nothing, or to more than " + LONGEST_PADDING + " characters,")
          .toException();
    }
    terms
        .remarks()
        .note(
            "Pig cannot pad, so add what is missing from a run of padding, and cut the text to length.");
    Term text = terms.operand(call, 0);
    Term padding = Term.literal(fill.repeat(width).substring(0, width));
    Term zero = Term.literal(0);
    Term size = Term.call("SIZE", PigType.LONG, text);
    Term missing =
        Term.choice(
            size.compare(Expression.Op.LESS, Term.literal(width)),
            Term.literal(width).apply(Expression.Op.SUBTRACT, size.cast(PigType.INT), PigType.INT),
            zero);
    List<Term> parts =
        left
            ? List.of(Term.call("SUBSTRING", PigType.CHARARRAY, padding, zero, missing), text)
            : List.of(text, padding);
    Term padded =
        Term.call(
            "SUBSTRING", PigType.CHARARRAY, TextTerms.concat(parts), zero, Term.literal(width));
    return left && text.nullable()
        ? Term.strict(
            Term.choice(text.isNull(), Term.nullOf(PigType.CHARARRAY), padded).expression(),
            PigType.CHARARRAY,
            text)
        : padded;
  }

  /** Pads nothing with so many spaces, and puts the text in place of each. */
  private static Term repeat(RexCall call, Terms terms) {
    Term count = terms.operand(call, 1);
    Term width =
        TextTerms.concat(
            List.of(Term.literal("%"), count.cast(PigType.CHARARRAY), Term.literal("s")));
    terms.remarks().note("Pig cannot repeat, so print that many spaces and replace each.");
    Term copies =
        PatternTerms.replace(
            Term.call("SPRINTF", PigType.CHARARRAY, width, Term.literal("")),
            " ",
            Terms.constant(call, 0, String.class));
    return Term.choice(
        count.compare(Expression.Op.GREATER, Term.literal(0)), copies, Term.literal(""));
  }

  /** Puts the separator before each part that is there, and takes the first off again. */
  private static Term joined(RexCall call, Terms terms) {
    String separator = Terms.constant(call, 0, String.class);
    List<Term> parts = Util.skip(terms.operands(call));
    boolean startsFilled = !parts.get(0).nullable();
    List<Term> pieces = new ArrayList<>();
    for (Term part : parts) {
      Term piece =
          pieces.isEmpty() && startsFilled
              ? part
              : TextTerms.concat(List.of(Term.literal(separator), part));
      pieces.add(ChoiceTerms.coalesce(piece, Term.literal("")));
    }
    Term all = TextTerms.concat(pieces);
    return startsFilled ? all : PatternTerms.replace(all, "^" + PatternTerms.escape(separator), "");
  }
}
