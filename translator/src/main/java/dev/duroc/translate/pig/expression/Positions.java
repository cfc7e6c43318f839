package dev.duroc.translate.pig.expression;

import dev.duroc.algebra.RelNodes;
import dev.duroc.builtin.type.PigType;
import dev.duroc.latin.syntax.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/**
 * Simplifies arithmetic on positions in a text. Each is {@code INDEXOF(...) + 1}, since Pig counts
 * from 0, and the ones often cancel.
 */
final class Positions {
  /** A sum of integers. */
  private record Sum(List<Expression> added, List<Expression> subtracted, long constant) {
    static Sum of(Expression value) {
      if (value instanceof Expression.Literal literal
          && literal.value() instanceof Integer number) {
        return new Sum(List.of(), List.of(), number);
      }
      return value instanceof Expression.Binary sum
              && (sum.op() == Expression.Op.ADD || sum.op() == Expression.Op.SUBTRACT)
          ? of(sum.left()).with(sum.op(), of(sum.right()))
          : new Sum(List.of(value), List.of(), 0);
    }

    Sum with(Expression.Op op, Sum other) {
      return op == Expression.Op.ADD
          ? new Sum(
              RelNodes.concat(added, other.added),
              RelNodes.concat(subtracted, other.subtracted),
              constant + other.constant)
          : with(
              Expression.Op.ADD,
              new Sum(
                  /* added= */ other.subtracted, /* subtracted= */ other.added, -other.constant));
    }

    Stream<Expression> terms() {
      return Stream.concat(added.stream(), subtracted.stream());
    }
  }

  private Positions() {}

  /**
   * A sum that has a position, with its constants gathered. Any other expression is returned as it
   * is.
   */
  static PigExpression simplified(PigExpression value) {
    return rebuilt(value, Sum.of(value.expression()));
  }

  /**
   * Like {@link #simplified}, and a position that is added and subtracted is dropped, though it may
   * be NULL.
   */
  static PigExpression cancelled(PigExpression value) {
    Sum sum = Sum.of(value.expression());
    List<Expression> added = new ArrayList<>(sum.added());
    List<Expression> subtracted = new ArrayList<>();
    for (Expression term : sum.subtracted()) {
      if (!isSearch(term) || !added.remove(term)) {
        subtracted.add(term);
      }
    }
    return rebuilt(value, new Sum(added, subtracted, sum.constant()));
  }

  /** A comparison of a position with a constant or with another position. */
  static Optional<PigExpression> compare(
      PigExpression left, Expression.Op op, PigExpression right) {
    Sum difference =
        Sum.of(left.expression()).with(Expression.Op.SUBTRACT, Sum.of(right.expression()));
    if (difference.added().size() != 1
        || difference.subtracted().size() > 1
        || !difference.terms().allMatch(Positions::isSearch)) {
      return Optional.empty();
    }
    Expression.Call search = (Expression.Call) difference.added().get(0);
    long bound = -difference.constant();
    Expression test;
    if (!difference.subtracted().isEmpty()) {
      test =
          Expression.binary(
              search,
              op,
              NumericCoercion.plus(
                      PigExpression.of(difference.subtracted().get(0), PigType.INT, false), bound)
                  .value());
    } else if (bound == 0
        && op == Expression.Op.EQUAL
        && search.arguments().size() == 2
        && search.arguments().get(1) instanceof Expression.Literal) {
      test = Expression.call("STARTSWITH", search.arguments().get(0), search.arguments().get(1));
    } else if (bound == -1 && (op == Expression.Op.GREATER || op == Expression.Op.NOT_EQUAL)) {
      test = Expression.binary(search, Expression.Op.GREATER_OR_EQUAL, Expression.literal(0));
    } else {
      test = Expression.binary(search, op, LiteralTranslator.integer(bound).value());
    }
    return Optional.of(PigExpression.strict(test, PigType.BOOLEAN, left, right));
  }

  private static PigExpression rebuilt(PigExpression value, Sum sum) {
    if (!NumericCoercion.isInteger(value)
        || sum.added().isEmpty()
        || Sum.of(value.expression()).terms().noneMatch(Positions::isSearch)) {
      return value;
    }
    Expression result = sum.added().get(0);
    for (Expression term : Util.skip(sum.added())) {
      result = Expression.binary(result, Expression.Op.ADD, term);
    }
    for (Expression term : sum.subtracted()) {
      result = Expression.binary(result, Expression.Op.SUBTRACT, term);
    }
    return NumericCoercion.plus(
        new PigExpression(result, value.type(), value.nullWhen()), sum.constant());
  }

  private static boolean isSearch(Expression term) {
    return term instanceof Expression.Call call && call.function().text().equals("INDEXOF");
  }
}
