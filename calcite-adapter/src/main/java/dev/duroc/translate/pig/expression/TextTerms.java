package dev.duroc.translate.pig.expression;

import static dev.duroc.builtin.type.PigType.CHARARRAY;
import static dev.duroc.builtin.type.PigType.INT;

import dev.duroc.builtin.type.PigType;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.FunctionSpec;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** The functions of text that need no regular expression. */
final class TextTerms {
  private static final Term EMPTY = Term.literal("");
  private static final Term ZERO = Term.literal(0);
  private static final String COUNTS_FROM_ZERO =
      "Pig counts positions from 0, and its SUBSTRING takes an end where SQL takes a length.";

  private TextTerms() {}

  static Optional<Term> translate(RexCall call, Terms terms) {
    String name = call.getOperator().getName();
    return Optional.ofNullable(
        switch (name) {
          case "||" -> concat(terms.operands(call));
          case "CONCAT" -> concatSkippingNull(terms.operands(call), terms.remarks());
          case "UPPER", "LOWER" -> Term.call(name, CHARARRAY, terms.operand(call, 0));
          case "LENGTH" -> size(terms.operand(call, 0));
          case "STARTS_WITH" ->
              Term.call(
                  "STARTSWITH", PigType.BOOLEAN, terms.operand(call, 0), terms.operand(call, 1));
          case "STRPOS" ->
              Numbers.plus(
                  Term.call("INDEXOF", INT, terms.operand(call, 0), terms.operand(call, 1)), 1);
          case "SUBSTRING" ->
              SqlTypeUtil.isCharacter(call.getOperands().get(1).getType())
                  ? null
                  : substring(terms.operands(call), terms.remarks());
          case "LEFT", "RIGHT" ->
              end(name.equals("LEFT"), terms.operand(call, 0), terms.operand(call, 1));
          case "REVERSE" -> {
            terms
                .remarks()
                .define(
                    "Reverse",
                    FunctionSpec.of("org.apache.pig.piggybank.evaluation.string.Reverse"));
            yield Term.call("Reverse", CHARARRAY, terms.operand(call, 0));
          }
          default -> null;
        });
  }

  /** One CONCAT of all the parts, even of those that are themselves a CONCAT. */
  static Term concat(List<Term> parts) {
    Expression[] flat =
        parts.stream()
            .map(Term::value)
            .flatMap(
                part ->
                    part instanceof Expression.Call call && call.function().text().equals("CONCAT")
                        ? call.arguments().stream()
                        : Stream.of(part))
            .toArray(Expression[]::new);
    return flat.length == 1
        ? parts.get(0)
        : Term.strict(Expression.call("CONCAT", flat), CHARARRAY, parts.toArray(Term[]::new));
  }

  private static Term concatSkippingNull(List<Term> parts, Remarks remarks) {
    if (parts.stream().anyMatch(Term::nullable)) {
      remarks.note("SQL's CONCAT skips NULL, where Pig's would give NULL.");
    }
    return concat(parts.stream().map(part -> ChoiceTerms.coalesce(part, EMPTY)).toList());
  }

  private static Term size(Term text) {
    return Term.call("SIZE", PigType.LONG, text);
  }

  /**
   * Pig's SUBSTRING gives NULL where the range lies outside the text, and SQL's gives less text.
   */
  private static Term substring(List<Term> arguments, Remarks remarks) {
    remarks.note(COUNTS_FROM_ZERO);
    Term text = arguments.get(0);
    Term start = Numbers.plus(arguments.get(1), -1);
    Term end = arguments.size() == 2 ? size(text) : sum(start, arguments.get(2));
    boolean followsMatch = followsMatchIn(text, start);
    boolean neverBefore =
        followsMatch || (start.constant() instanceof Number first && first.longValue() >= 0);
    Term piece =
        slice(
            text,
            neverBefore ? start : atLeastZero(start),
            neverBefore || arguments.size() == 2 ? end : atLeastZero(end));
    if (followsMatch || start.equals(ZERO)) {
      return piece;
    }
    Term beyond = size(text).compare(Expression.Op.LESS, start);
    Term guarded =
        Term.choice(
            arguments.size() == 2 ? beyond : arguments.get(2).isNotNull().and(beyond),
            EMPTY,
            piece);
    return Term.strict(guarded.expression(), CHARARRAY, piece);
  }

  /** Whether a position is {@code INDEXOF(text, 'x') + 1}, which always lies within the text. */
  private static boolean followsMatchIn(Term text, Term position) {
    return Numbers.plus(position, -1).expression() instanceof Expression.Call search
        && search.function().text().equals("INDEXOF")
        && search.arguments().get(0).equals(text.value())
        && search.arguments().get(1) instanceof Expression.Literal sought
        && !"".equals(sought.value());
  }

  /** LEFT or RIGHT. A negative count leaves that many characters off the other end. */
  private static Term end(boolean left, Term text, Term count) {
    Term negative =
        count.constant() instanceof Number known
            ? Term.literal(known.longValue() < 0)
            : count.compare(Expression.Op.LESS, ZERO);
    Term cut =
        left
            ? pick(negative, atLeastZero(sum(size(text), count)), count)
            : pick(
                negative,
                atMost(minus(ZERO, count), size(text)),
                atLeastZero(minus(size(text), count)));
    return Term.strict(
        (left ? slice(text, ZERO, cut) : slice(text, cut, size(text))).expression(),
        CHARARRAY,
        text,
        count);
  }

  private static Term slice(Term text, Term start, Term end) {
    return Term.call("SUBSTRING", CHARARRAY, text, start.cast(INT), end.cast(INT));
  }

  private static Term pick(Term condition, Term then, Term otherwise) {
    if (condition.constant() instanceof Boolean known) {
      return known ? then : otherwise;
    }
    List<Term> results = Numbers.alike(List.of(then, otherwise));
    return Term.strict(
        Term.choice(condition, results.get(0), results.get(1)).expression(),
        results.get(0).type(),
        then,
        otherwise);
  }

  private static Term atLeastZero(Term position) {
    return position.constant() instanceof Number known
        ? Literals.whole(Math.max(0, known.longValue()))
        : pick(position.compare(Expression.Op.LESS, ZERO), ZERO, position);
  }

  private static Term atMost(Term position, Term limit) {
    return pick(position.compare(Expression.Op.GREATER, limit), limit, position);
  }

  private static Term sum(Term left, Term right) {
    if (left.constant() instanceof Number known) {
      return Numbers.plus(right, known.longValue());
    }
    return right.constant() instanceof Number known
        ? Numbers.plus(left, known.longValue())
        : left.apply(Expression.Op.ADD, right, Numbers.widest(List.of(left, right)));
  }

  private static Term minus(Term left, Term right) {
    return right.constant() instanceof Number known
        ? Numbers.plus(left, -known.longValue())
        : left.apply(Expression.Op.SUBTRACT, right, Numbers.widest(List.of(left, right)));
  }
}
