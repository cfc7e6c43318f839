package dev.duroc.latin.plan;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.ContainerOperators;
import dev.duroc.builtin.InternalFunctions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.Set;

/**
 * A bag expression, seen as a source bag and the nested operators that are applied to it in turn.
 *
 * <p>An aggregate over such a bag can be computed from the rows of the source, without building the
 * bag: a projection becomes its argument, a FILTER its condition and a DISTINCT its quantifier.
 * Lowering to the algebra and translating into SQL both start from this form.
 *
 * @param steps the operators, innermost first
 */
public record BagPipeline(BoundExpression source, ImmutableList<Step> steps) {
  /** The nested operators that keep a bag's tuples independent of one another. */
  public enum Kind {
    PROJECT,
    FILTER,
    SORT,
    DISTINCT
  }

  /** One nested operator, whose first operand is the bag that it reads. */
  public record Step(Kind kind, BoundExpression.Apply call) {
    /** Returns the projection, the condition or the sort keys. DISTINCT has none. */
    public BoundExpression.Lambda lambda() {
      return (BoundExpression.Lambda) call.operands().get(1);
    }
  }

  /** Peels operators of the given kinds off a bag expression. What remains is the source. */
  public static BagPipeline of(BoundExpression bag, Set<Kind> kinds) {
    Deque<Step> steps = new ArrayDeque<>();
    BoundExpression source = bag;
    while (source instanceof BoundExpression.Apply call
        && kindOf(call).filter(kinds::contains).isPresent()) {
      steps.addFirst(new Step(kindOf(call).orElseThrow(), call));
      source = call.operands().get(0);
    }
    return new BagPipeline(source, ImmutableList.copyOf(steps));
  }

  public boolean has(Kind kind) {
    return steps.stream().anyMatch(step -> step.kind() == kind);
  }

  private static Optional<Kind> kindOf(BoundExpression.Apply call) {
    if (call.operator().equals(ContainerOperators.MAP)) {
      return Optional.of(Kind.PROJECT);
    } else if (call.operator().equals(ContainerOperators.FILTER)) {
      return Optional.of(Kind.FILTER);
    } else if (call.operator().equals(InternalFunctions.DISTINCT)) {
      return Optional.of(Kind.DISTINCT);
    }
    // Each sort is an operator of its own, which carries the directions of its keys.
    return call.operator().getName().equals("BAG_SORT") ? Optional.of(Kind.SORT) : Optional.empty();
  }
}
