package dev.duroc.optimize;

import com.google.common.collect.Lists;
import dev.duroc.algebra.RelNodes;
import dev.duroc.sql.function.cast.SqlCasts;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/**
 * Tells a window that only the first few rows of each partition get past a filter above it.
 *
 * <pre>{@code
 * Filter(n <= 3)                        Filter(n <= 3)
 *   Windowed(n=ROW_NUMBER())     =>       Windowed(n=ROW_NUMBER(), places=3)
 * }</pre>
 */
final class WindowTopNPushdown {
  private WindowTopNPushdown() {}

  static RelNode apply(RelNode node) {
    List<RelNode> inputs =
        new ArrayList<>(Lists.transform(node.getInputs(), WindowTopNPushdown::apply));
    if (node instanceof Filter filter) {
      for (RexNode test : RelOptUtil.conjunctions(filter.getCondition())) {
        inputs.set(0, limited(inputs.get(0), test));
      }
    }
    return inputs.equals(node.getInputs()) ? node : node.copy(node.getTraitSet(), inputs);
  }

  /** A plan that may leave out rows that fail a test. */
  private static RelNode limited(RelNode node, RexNode test) {
    if (node instanceof Project project && RexUtil.isDeterministic(test)) {
      RexNode below =
          RelNodes.over(List.of(test), project.getProjects(), node.getCluster().getRexBuilder())
              .get(0);
      RelNode input = limited(project.getInput(), below);
      return input.equals(project.getInput())
          ? node
          : node.copy(node.getTraitSet(), List.of(input));
    }
    while (test instanceof RexCall call && call.isA(EnumSet.of(SqlKind.CAST, SqlKind.IS_TRUE))) {
      test = call.getOperands().get(0);
    }
    if (node instanceof WindowNode window
        && window.calls().stream()
            .allMatch(call -> call.isRank() && call.function().getKind() != SqlKind.DENSE_RANK)
        && test instanceof RexCall call
        && call.isA(EnumSet.of(SqlKind.LESS_THAN, SqlKind.LESS_THAN_OR_EQUAL, SqlKind.EQUALS))
        && RexUtil.removeCast(call.getOperands().get(0)) instanceof RexInputRef rank
        && rank.getIndex() >= RelNodes.width(window.getInput())
        && SqlCasts.constant(call.getOperands().get(1)) instanceof Number last) {
      return window.withPlaces(Math.max(1, last.longValue()));
    }
    return node;
  }
}
