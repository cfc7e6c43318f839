package dev.duroc.optimize;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * Pushes the predicates that read only pass-through fields below a projection.
 *
 * <pre>{@code
 * Filter(a > 1 AND r > 0.5)         Filter(r > 0.5)
 *   Project(a, r=RANDOM())     =>     Project(a, r=RANDOM())
 *                                       Filter(a > 1)
 * }</pre>
 *
 * Unlike Calcite's rule, it never duplicates an expression, which could be expensive or
 * non-deterministic.
 */
final class FilterProjectTransposeRule extends DurocRule {
  FilterProjectTransposeRule() {
    super(
        filter ->
            filter
                .operand(Filter.class)
                .predicate(DurocRule::isDeterministic)
                .oneInput(
                    project ->
                        project
                            .operand(Project.class)
                            .predicate(p -> !p.containsOver())
                            .anyInputs()));
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Filter filter = call.rel(0);
    Project project = call.rel(1);
    List<RexNode> below = new ArrayList<>();
    List<RexNode> above = new ArrayList<>();
    for (RexNode predicate : RelOptUtil.conjunctions(filter.getCondition())) {
      // Once a predicate stays above, so do the later ones, since it may be guarding them against
      // an error.
      if (above.isEmpty() && readsOnlyPassThroughFields(predicate, project)) {
        below.add(RelOptUtil.pushPastProject(predicate, project));
      } else {
        above.add(predicate);
      }
    }
    if (!below.isEmpty()) {
      RelNode filtered = call.builder().push(project.getInput()).filter(below).build();
      RelNode projected = project.copy(project.getTraitSet(), List.of(filtered));
      call.transformTo(call.builder().push(projected).filter(above).build());
    }
  }

  private static boolean readsOnlyPassThroughFields(RexNode predicate, Project project) {
    return RelOptUtil.InputFinder.bits(predicate).asList().stream()
        .allMatch(field -> project.getProjects().get(field) instanceof RexInputRef);
  }
}
