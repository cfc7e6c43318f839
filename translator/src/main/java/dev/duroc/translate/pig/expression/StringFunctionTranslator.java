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
final class StringFunctionTranslator {
  private static final PigExpression EMPTY = PigExpression.literal("");
  private static final PigExpression ZERO = PigExpression.literal(0);
  private static final String COUNTS_FROM_ZERO =
      "Pig counts positions from 0, and its SUBSTRING takes an end where SQL takes a length.";

  private StringFunctionTranslator() {}

  static Optional<PigExpression> translate(RexCall call, RexTranslator expressions) {
    String name = call.getOperator().getName();
    return Optional.ofNullable(
        switch (name) {
          case "||" -> concat(expressions.operands(call));
          case "CONCAT" ->
              concatSkippingNull(expressions.operands(call), expressions.annotations());
          case "UPPER", "LOWER" ->
              PigExpression.call(name, CHARARRAY, expressions.operand(call, 0));
          case "LENGTH" -> size(expressions.operand(call, 0));
          case "STARTS_WITH" ->
              PigExpression.call(
                  "STARTSWITH",
                  PigType.BOOLEAN,
                  expressions.operand(call, 0),
                  expressions.operand(call, 1));
          case "STRPOS" ->
              NumericCoercion.plus(
                  PigExpression.call(
                      "INDEXOF", INT, expressions.operand(call, 0), expressions.operand(call, 1)),
                  1);
          case "SUBSTRING" ->
              SqlTypeUtil.isCharacter(call.getOperands().get(1).getType())
                  ? null
                  : substring(expressions.operands(call), expressions.annotations());
          case "LEFT", "RIGHT" ->
              end(name.equals("LEFT"), expressions.operand(call, 0), expressions.operand(call, 1));
          case "REVERSE" -> {
            expressions
                .annotations()
                .define(
                    "Reverse",
                    FunctionSpec.of("org.apache.pig.piggybank.evaluation.string.Reverse"));
            yield PigExpression.call("Reverse", CHARARRAY, expressions.operand(call, 0));
          }
          default -> null;
        });
  }

  /** One CONCAT of all the parts, even of those that are themselves a CONCAT. */
  static PigExpression concat(List<PigExpression> parts) {
    Expression[] flat =
        parts.stream()
            .map(PigExpression::value)
            .flatMap(
                part ->
                    part instanceof Expression.Call call && call.function().text().equals("CONCAT")
                        ? call.arguments().stream()
                        : Stream.of(part))
            .toArray(Expression[]::new);
    return flat.length == 1
        ? parts.get(0)
        : PigExpression.strict(
            Expression.call("CONCAT", flat), CHARARRAY, parts.toArray(PigExpression[]::new));
  }

  private static PigExpression concatSkippingNull(
      List<PigExpression> parts, ScriptAnnotations annotations) {
    if (parts.stream().anyMatch(PigExpression::nullable)) {
      annotations.note("SQL's CONCAT skips NULL, where Pig's would give NULL.");
    }
    return concat(parts.stream().map(part -> ConditionalTranslator.coalesce(part, EMPTY)).toList());
  }

  private static PigExpression size(PigExpression text) {
    return PigExpression.call("SIZE", PigType.LONG, text);
  }

  /**
   * Pig's SUBSTRING gives NULL where the range lies outside the text, and SQL's gives less text.
   */
  private static PigExpression substring(
      List<PigExpression> arguments, ScriptAnnotations annotations) {
    annotations.note(COUNTS_FROM_ZERO);
    PigExpression text = arguments.get(0);
    PigExpression start = NumericCoercion.plus(arguments.get(1), -1);
    PigExpression end = arguments.size() == 2 ? size(text) : sum(start, arguments.get(2));
    boolean followsMatch = followsMatchIn(text, start);
    boolean neverBefore =
        followsMatch || (start.constant() instanceof Number first && first.longValue() >= 0);
    PigExpression piece =
        slice(
            text,
            neverBefore ? start : atLeastZero(start),
            neverBefore || arguments.size() == 2 ? end : atLeastZero(end));
    if (followsMatch || start.equals(ZERO)) {
      return piece;
    }
    PigExpression beyond = size(text).compare(Expression.Op.LESS, start);
    PigExpression guarded =
        PigExpression.choice(
            arguments.size() == 2 ? beyond : arguments.get(2).isNotNull().and(beyond),
            EMPTY,
            piece);
    return PigExpression.strict(guarded.expression(), CHARARRAY, piece);
  }

  /** Whether a position is {@code INDEXOF(text, 'x') + 1}, which always lies within the text. */
  private static boolean followsMatchIn(PigExpression text, PigExpression position) {
    return NumericCoercion.plus(position, -1).expression() instanceof Expression.Call search
        && search.function().text().equals("INDEXOF")
        && search.arguments().get(0).equals(text.value())
        && search.arguments().get(1) instanceof Expression.Literal sought
        && !"".equals(sought.value());
  }

  /** LEFT or RIGHT. A negative count leaves that many characters off the other end. */
  private static PigExpression end(boolean left, PigExpression text, PigExpression count) {
    PigExpression negative =
        count.constant() instanceof Number known
            ? PigExpression.literal(known.longValue() < 0)
            : count.compare(Expression.Op.LESS, ZERO);
    PigExpression cut =
        left
            ? pick(negative, atLeastZero(sum(size(text), count)), count)
            : pick(
                negative,
                atMost(minus(ZERO, count), size(text)),
                atLeastZero(minus(size(text), count)));
    return PigExpression.strict(
        (left ? slice(text, ZERO, cut) : slice(text, cut, size(text))).expression(),
        CHARARRAY,
        text,
        count);
  }

  private static PigExpression slice(PigExpression text, PigExpression start, PigExpression end) {
    return PigExpression.call("SUBSTRING", CHARARRAY, text, start.cast(INT), end.cast(INT));
  }

  private static PigExpression pick(
      PigExpression condition, PigExpression then, PigExpression otherwise) {
    if (condition.constant() instanceof Boolean known) {
      return known ? then : otherwise;
    }
    List<PigExpression> results = NumericCoercion.alike(List.of(then, otherwise));
    return PigExpression.strict(
        PigExpression.choice(condition, results.get(0), results.get(1)).expression(),
        results.get(0).type(),
        then,
        otherwise);
  }

  private static PigExpression atLeastZero(PigExpression position) {
    return position.constant() instanceof Number known
        ? LiteralTranslator.whole(Math.max(0, known.longValue()))
        : pick(position.compare(Expression.Op.LESS, ZERO), ZERO, position);
  }

  private static PigExpression atMost(PigExpression position, PigExpression limit) {
    return pick(position.compare(Expression.Op.GREATER, limit), limit, position);
  }

  private static PigExpression sum(PigExpression left, PigExpression right) {
    if (left.constant() instanceof Number known) {
      return NumericCoercion.plus(right, known.longValue());
    }
    return right.constant() instanceof Number known
        ? NumericCoercion.plus(left, known.longValue())
        : left.apply(Expression.Op.ADD, right, NumericCoercion.widest(List.of(left, right)));
  }

  private static PigExpression minus(PigExpression left, PigExpression right) {
    return right.constant() instanceof Number known
        ? NumericCoercion.plus(left, -known.longValue())
        : left.apply(Expression.Op.SUBTRACT, right, NumericCoercion.widest(List.of(left, right)));
  }
}
