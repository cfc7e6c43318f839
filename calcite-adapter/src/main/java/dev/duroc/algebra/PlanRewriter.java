package dev.duroc.algebra;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Changes the nodes of plans from the leaves up, those of subqueries too. A node that had several
 * readers still has.
 */
public final class PlanRewriter {
  private final UnaryOperator<RelNode> change;
  private final Map<RelNode, RelNode> done = new HashMap<>();

  /** Each node is passed to {@code change} once its inputs have been. */
  public PlanRewriter(UnaryOperator<RelNode> change) {
    this.change = change;
  }

  public RelNode apply(RelNode plan) {
    RelNode result = done.get(plan);
    if (result == null) {
      List<RelNode> inputs = plan.getInputs().stream().map(this::apply).toList();
      result =
          change.apply(
              inputs.isEmpty()
                  ? plan
                  : plan.copy(plan.getTraitSet(), inputs)
                      .accept(RexTrees.replacing(this::inSubquery)));
      done.put(plan, result);
    }
    return result;
  }

  private @Nullable RexNode inSubquery(RexNode expression) {
    Subquery subquery = Subquery.of(expression);
    if (subquery == null) {
      return null;
    }
    RexBuilder rex = subquery.plan().getCluster().getRexBuilder();
    return rex.makeCall(
        expression.getType(),
        new Subquery(subquery.form(), subquery.comparison(), apply(subquery.plan())),
        RexTrees.replacing(this::inSubquery).apply(((RexCall) expression).getOperands()));
  }
}
