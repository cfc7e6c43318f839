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
 * Pushes a rank limit into a window when a filter above it keeps only the top N rows of each
 * partition.
 *
 * <pre>{@code
 * Filter(n <= 3)                        Filter(n <= 3)
 *   WindowNode(n=ROW_NUMBER())   =>       WindowNode(n=ROW_NUMBER(), rankLimit=3)
 * }</pre>
 */
final class WindowTopNPushdown {
  private WindowTopNPushdown() {}

  static RelNode apply(RelNode node) {
    List<RelNode> inputs =
        new ArrayList<>(Lists.transform(node.getInputs(), WindowTopNPushdown::apply));
    if (node instanceof Filter filter) {
      for (RexNode condition : RelOptUtil.conjunctions(filter.getCondition())) {
        inputs.set(0, pushRankLimit(inputs.get(0), condition));
      }
    }
    return inputs.equals(node.getInputs()) ? node : node.copy(node.getTraitSet(), inputs);
  }

  /** Returns an equivalent plan, except that it may omit rows that fail {@code condition}. */
  private static RelNode pushRankLimit(RelNode node, RexNode condition) {
    if (node instanceof Project project && RexUtil.isDeterministic(condition)) {
      RexNode below =
          RelNodes.substitute(
                  List.of(condition), project.getProjects(), node.getCluster().getRexBuilder())
              .get(0);
      RelNode input = pushRankLimit(project.getInput(), below);
      return input.equals(project.getInput())
          ? node
          : node.copy(node.getTraitSet(), List.of(input));
    }
    while (condition instanceof RexCall call
        && call.isA(EnumSet.of(SqlKind.CAST, SqlKind.IS_TRUE))) {
      condition = call.getOperands().get(0);
    }
    if (node instanceof WindowNode window
        && window.calls().stream()
            .allMatch(call -> call.isRank() && call.function().getKind() != SqlKind.DENSE_RANK)
        && condition instanceof RexCall call
        && call.isA(EnumSet.of(SqlKind.LESS_THAN, SqlKind.LESS_THAN_OR_EQUAL, SqlKind.EQUALS))
        && RexUtil.removeCast(call.getOperands().get(0)) instanceof RexInputRef rank
        && rank.getIndex() >= RelNodes.width(window.getInput())
        && SqlCasts.constant(call.getOperands().get(1)) instanceof Number last) {
      return window.withRankLimit(Math.max(1, last.longValue()));
    }
    return node;
  }
}
