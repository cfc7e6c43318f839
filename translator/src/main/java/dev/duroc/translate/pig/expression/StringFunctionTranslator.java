package dev.duroc.translate.pig.expression;

import static dev.duroc.builtin.type.PigType.CHARARRAY;
import static dev.duroc.builtin.type.PigType.INT;
import static dev.duroc.translate.pig.expression.PigCalls.size;

import com.google.common.collect.Lists;
import dev.duroc.builtin.type.PigType;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.sql.function.cast.SqlCasts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Translates the string functions that need no regular expression. */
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
              concatSkippingNull(
                  Lists.transform(concatenated(call), expressions::translate),
                  expressions.annotations());
          case "UPPER", "LOWER" -> changeCase(name, call, expressions);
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
              leftOrRight(
                  name.equals("LEFT"),
                  expressions.operand(call, 0),
                  expressions.operand(call, 1),
                  expressions.annotations().guards());
          case "REVERSE" -> {
            expressions
                .annotations()
                .define(
                    "Reverse",
                    FunctionSpec.of("org.apache.pig.piggybank.evaluation.string.Reverse"));
            yield PigExpression.call("Reverse", CHARARRAY, expressions.operand(call, 0));
          }
          case "OVERLAY" -> overlay(expressions.operands(call), expressions.annotations());
          case "FORMAT" -> format(call, expressions);
          case "CONCAT_WS" -> concatWithSeparator(call, expressions);
          default -> null;
        });
  }

  private static PigExpression changeCase(String name, RexCall call, RexTranslator expressions) {
    expressions
        .annotations()
        .caveat(
            name.equals("UPPER")
                ? "Pig's UPPER expands a sharp s and ligatures to two letters, and SQL's does not."
                : "Pig's LOWER differs from SQL's for a final sigma and a dotted capital I.");
    return PigExpression.call(name, CHARARRAY, expressions.operand(call, 0));
  }

  /** A single CONCAT of all the parts, with nested CONCATs flattened. */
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

  /** The parts of nested CONCATs, to which NULL and {@code ''} are the same. */
  static List<RexNode> concatenated(RexNode text) {
    if (text instanceof RexCall call) {
      String name = call.getOperator().getName();
      if (name.equals("CONCAT")) {
        return call.getOperands().stream().flatMap(part -> concatenated(part).stream()).toList();
      } else if (name.equals("NULLIF") && "".equals(SqlCasts.constant(call.getOperands().get(1)))) {
        return concatenated(call.getOperands().get(0));
      }
    }
    return List.of(text);
  }

  /** Whether a text is a concatenation with a constant that is not empty. */
  static boolean isNeverEmpty(PigExpression text) {
    return text.expression() instanceof Expression.Call call
        && call.function().text().equals("CONCAT")
        && call.arguments().stream()
            .anyMatch(
                part -> part instanceof Expression.Literal known && !"".equals(known.value()));
  }

  private static PigExpression concatSkippingNull(
      List<PigExpression> operands, ScriptAnnotations annotations) {
    List<PigExpression> parts =
        operands.stream()
            .map(
                part ->
                    part.isEmptyAsNull() ? part.notNull() : part.guardedBy(annotations.guards()))
            .toList();
    if (parts.stream().anyMatch(PigExpression::nullable)) {
      annotations.note("SQL's CONCAT skips NULL, where Pig's would give NULL.");
    }
    return concat(parts.stream().map(part -> ConditionalTranslator.coalesce(part, EMPTY)).toList());
  }

  /**
   * Guards Pig's SUBSTRING, which returns NULL for a range outside the string, where SQL's returns
   * a shorter string.
   */
  private static PigExpression substring(
      List<PigExpression> arguments, ScriptAnnotations annotations) {
    annotations.note(COUNTS_FROM_ZERO);
    PigExpression text = arguments.get(0);
    PigExpression start = NumericCoercion.plus(arguments.get(1), -1);
    PigExpression end = arguments.size() == 2 ? size(text) : sum(start, arguments.get(2));
    if (!annotations.guards().keeps(Guard.SHORT_TEXT)) {
      annotations.guards().assume(Guard.SHORT_TEXT);
      return slice(
          text,
          start,
          arguments.size() == 2
              ? end
              : Positions.cancelled(sum(start, unclamped(arguments.get(2)))));
    }
    boolean followsMatch = followsMatchIn(text, start);
    boolean startNotNegative =
        followsMatch || (start.constant() instanceof Number first && first.longValue() >= 0);
    PigExpression piece =
        slice(
            text,
            startNotNegative ? start : atLeastZero(start),
            startNotNegative || arguments.size() == 2 ? end : atLeastZero(end));
    if (followsMatch || start.equals(ZERO) || !annotations.guards().needs(Guard.SHORT_TEXT)) {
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

  /** The {@code n} of {@code (n < 0 ? 0 : n)}, with which some dialects guard a length. */
  private static PigExpression unclamped(PigExpression length) {
    return length.expression() instanceof Expression.Bincond choice
            && choice.then() instanceof Expression.Literal least
            && least.value() instanceof Number zero
            && zero.longValue() == 0
            && choice
                .condition()
                .equals(Expression.binary(choice.otherwise(), Expression.Op.LESS, ZERO.value()))
        ? new PigExpression(choice.otherwise(), length.type(), length.nullWhen())
        : length;
  }

  /** Whether a position is {@code INDEXOF(text, 'x') + 1}, which is always within the string. */
  private static boolean followsMatchIn(PigExpression text, PigExpression position) {
    return NumericCoercion.plus(position, -1).expression() instanceof Expression.Call search
        && search.function().text().equals("INDEXOF")
        && search.arguments().get(0).equals(text.value())
        && search.arguments().get(1) instanceof Expression.Literal sought
        && !"".equals(sought.value());
  }

  /** Translates LEFT or RIGHT. A negative count drops that many characters from the other end. */
  private static PigExpression leftOrRight(
      boolean left, PigExpression text, PigExpression count, Guards guards) {
    boolean backwards = count.constant() instanceof Number given && given.longValue() < 0;
    if (!backwards && !guards.keeps(Guard.SHORT_TEXT)) {
      guards.assume(Guard.SHORT_TEXT);
      return left
          ? slice(text, ZERO, unclamped(count))
          : slice(text, minus(size(text), unclamped(count)), size(text));
    }
    PigExpression negative =
        count.constant() instanceof Number known
            ? PigExpression.literal(known.longValue() < 0)
            : count.compare(Expression.Op.LESS, ZERO);
    PigExpression cut =
        left
            ? choose(negative, atLeastZero(sum(size(text), count)), count)
            : choose(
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
    return PigCalls.substring(text, start, end);
  }

  private static PigExpression choose(
      PigExpression condition, PigExpression then, PigExpression otherwise) {
    if (condition.constant() instanceof Boolean known) {
      return known ? then : otherwise;
    }
    List<PigExpression> results = NumericCoercion.toCommonType(List.of(then, otherwise));
    return PigExpression.strict(
        PigExpression.choice(condition, results.get(0), results.get(1)).expression(),
        results.get(0).type(),
        then,
        otherwise);
  }

  static PigExpression atLeastZero(PigExpression position) {
    return position.constant() instanceof Number known
        ? LiteralTranslator.integer(Math.max(0, known.longValue()))
        : choose(position.compare(Expression.Op.LESS, ZERO), ZERO, position);
  }

  private static PigExpression atMost(PigExpression position, PigExpression limit) {
    return choose(position.compare(Expression.Op.GREATER, limit), limit, position);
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

  private static PigExpression overlay(
      List<PigExpression> operands, ScriptAnnotations annotations) {
    PigExpression text = operands.get(0);
    PigExpression start = operands.get(2);
    PigExpression count =
        operands.size() == 4
            ? operands.get(3)
            : operands.get(1).constant() instanceof String part
                ? PigExpression.literal(part.length())
                : size(operands.get(1));
    return concat(
        List.of(
            slice(text, ZERO, NumericCoercion.plus(start, -1)),
            operands.get(1),
            substring(List.of(text, sum(start, count)), annotations)));
  }

  /** Translates a FORMAT whose template has only {@code %s}, which prints NULL as nothing. */
  private static @Nullable PigExpression format(RexCall call, RexTranslator expressions) {
    String template = RexTranslator.constant(call, 0, String.class);
    if (!template.matches("([^%]|%%|%-?([1-9]\\d*)?s)*") || template.contains("%-s")) {
      return null;
    }
    return PigCalls.sprintf(
        template,
        Util.skip(expressions.operands(call)).stream()
            .map(value -> ConditionalTranslator.coalesce(value, EMPTY))
            .toArray(PigExpression[]::new));
  }

  /** Prefixes each non-null part with the separator, then removes the leading separator. */
  private static PigExpression concatWithSeparator(RexCall call, RexTranslator expressions) {
    String separator = RexTranslator.constant(call, 0, String.class);
    List<PigExpression> parts =
        Lists.transform(Util.skip(expressions.operands(call)), expressions::guarded);
    boolean firstIsNotNull = !parts.get(0).nullable();
    List<PigExpression> pieces = new ArrayList<>();
    for (PigExpression part : parts) {
      PigExpression piece =
          pieces.isEmpty() && firstIsNotNull
              ? part
              : concat(List.of(PigExpression.literal(separator), part));
      pieces.add(ConditionalTranslator.coalesce(piece, PigExpression.literal("")));
    }
    PigExpression all = concat(pieces);
    return firstIsNotNull
        ? all
        : RegexFunctionTranslator.replace(all, "^" + RegexFunctionTranslator.escape(separator), "");
  }
}
