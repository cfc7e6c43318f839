package dev.duroc.optimize;

import java.util.IdentityHashMap;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexUtil;

/**
 * Hides the steps that draw lots from Calcite's decorrelator, whose own rules would copy their
 * expressions and so turn {@code r - r} into {@code RANDOM() - RANDOM()}.
 */
final class RandomSteps extends RelHomogeneousShuttle {
  private final IdentityHashMap<RelNode, RelNode> visited = new IdentityHashMap<>();

  @Override
  public RelNode visit(RelNode node) {
    RelNode result = visited.get(node);
    if (result == null) {
      result =
          drawsLots(node) && RelOptUtil.getVariablesUsed(node).isEmpty()
              ? hide(node)
              : super.visit(node);
      visited.put(node, result);
    }
    return result;
  }

  private static boolean drawsLots(RelNode node) {
    return (node instanceof Filter filter && !DurocRule.isDeterministic(filter))
        || (node instanceof Project project
            && !project.getProjects().stream().allMatch(RexUtil::isDeterministic));
  }

  private static SharedPlan hide(RelNode step) {
    RelNode input = Optimizer.expand(step.getInput(0));
    return new SharedPlan(
        Optimizer.finish(List.of(step.copy(step.getTraitSet(), List.of(input)))).get(0));
  }
}
