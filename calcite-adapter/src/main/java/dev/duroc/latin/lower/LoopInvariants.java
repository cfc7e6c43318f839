package dev.duroc.latin.lower;

import dev.duroc.latin.plan.BoundExpression;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/**
 * Hoists loop invariants: collects the largest subexpressions that do not depend on the loop
 * variables, so that they are evaluated once before the loop, and replaces each with a reference.
 */
final class LoopInvariants implements ExpressionLowering.LeafResolver {
  private final ExpressionLowering outside;
  private final List<BoundExpression.Row> variables;
  private final int firstPosition;
  private final List<RexNode> values = new ArrayList<>();

  LoopInvariants(
      ExpressionLowering outside, List<BoundExpression.Row> variables, int firstPosition) {
    this.outside = outside;
    this.variables = variables;
    this.firstPosition = firstPosition;
  }

  /**
   * The hoisted expressions, in the order of their references, starting at {@code firstPosition}.
   */
  List<RexNode> values() {
    return values;
  }

  @Override
  public @Nullable RexNode find(BoundExpression expression) {
    if (expression instanceof BoundExpression.Constant
        || expression instanceof BoundExpression.Lambda
        || expression.contains(variables::contains)) {
      return null;
    }
    RexNode value = outside.lower(expression);
    int index = RexUtil.isDeterministic(value) ? values.indexOf(value) : -1;
    if (index < 0) {
      index = values.size();
      values.add(value);
    }
    return new RexInputRef(firstPosition + index, value.getType());
  }
}
