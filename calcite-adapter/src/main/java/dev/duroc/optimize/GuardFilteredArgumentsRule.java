package dev.duroc.optimize;

import dev.duroc.algebra.PlanFactories;
import dev.duroc.algebra.RelNodes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.tools.RelBuilder;

/**
 * Evaluates an aggregate's argument only for the rows that pass its FILTER, since it may fail on
 * the others.
 *
 * <pre>{@code
 * Aggregate(SUM(q) FILTER ok)          Aggregate(SUM(guarded) FILTER ok)
 *   Project(q=1 / n, ok=n <> 0)   =>     Project(..., guarded=CASE WHEN n <> 0 THEN 1 / n END)
 * }</pre>
 */
final class GuardFilteredArgumentsRule extends DurocRule {
  GuardFilteredArgumentsRule() {
    super(
        aggregate ->
            aggregate
                .operand(Aggregate.class)
                .oneInput(project -> project.operand(Project.class).anyInputs()));
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    guard(call.rel(0), call.rel(1)).ifPresent(call::transformTo);
  }

  /** Returns the aggregate with guarded arguments, or empty if none needs a guard. */
  static Optional<RelNode> guard(Aggregate aggregate, Project project) {
    List<RexNode> fields = new ArrayList<>(project.getProjects());
    RelBuilder builder = PlanFactories.newBuilder(aggregate.getCluster()).push(project.getInput());
    Map<Integer, Integer> guarded = new HashMap<>();
    List<AggregateCall> functions = aggregate.getAggCallList();
    for (int i = 0; i < functions.size(); i++) {
      AggregateCall function = functions.get(i);
      if (function.hasFilter() && function.getArgList().size() == 1) {
        RexNode filter = fields.get(function.filterArg);
        RexNode argument = fields.get(function.getArgList().get(0));
        if (argument instanceof RexCall value
            && !isGuardedBy(filter, value)
            && RexUtil.isDeterministic(filter)) {
          guarded.put(i, fields.size());
          fields.add(RelNodes.nullUnless(filter, argument, builder.getRexBuilder()));
        }
      }
    }
    if (guarded.isEmpty()) {
      return Optional.empty();
    }
    builder.project(fields, List.of(), true);
    List<AggregateCall> rewritten = new ArrayList<>(functions);
    guarded.forEach((i, field) -> rewritten.set(i, functions.get(i).withArgList(List.of(field))));
    builder.aggregate(
        builder.groupKey(aggregate.getGroupSet(), aggregate.getGroupSets()),
        rewritten.stream().map(builder::aggregateCall).toList());
    return Optional.of(RelNodes.conform(builder.build(), aggregate.getRowType()));
  }

  private static boolean isGuardedBy(RexNode filter, RexCall value) {
    return filter.isAlwaysTrue()
        || (value.isA(SqlKind.CASE) && value.getOperands().get(0).equals(filter));
  }
}
