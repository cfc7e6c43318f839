package dev.duroc.latin.lower;

import dev.duroc.latin.plan.BoundExpression;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/**
 * Collects the largest parts of a term that do not depend on some variables, so that they can be
 * worked out once before a loop over those, and stands a reference in the place of each.
 */
final class LoopInvariants implements ExpressionLowering.Leaves {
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

  /** What the references stand for, in order from the first position. */
  List<RexNode> values() {
    return values;
  }

  @Override
  public @Nullable RexNode find(BoundExpression expression) {
    if (expression instanceof BoundExpression.Constant
        || expression instanceof BoundExpression.Each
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
