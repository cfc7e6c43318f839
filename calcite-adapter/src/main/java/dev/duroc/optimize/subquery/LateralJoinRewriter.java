package dev.duroc.optimize.subquery;

import com.google.common.collect.Lists;
import dev.duroc.algebra.Flatten;
import dev.duroc.algebra.RelNodes;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.util.Util;

/**
 * Turns LATERAL into a plain join, or into no join at all where it only works on the row at hand.
 */
public final class LateralJoinRewriter {
  private LateralJoinRewriter() {}

  public static RelNode join(Correlate lateral) {
    RelNode left = lateral.getLeft();
    List<RexNode> reads =
        SubqueryRemover.readsIn(
            lateral.getRight(), part -> isRead(part, lateral.getCorrelationId()));
    List<RexNode> values =
        Lists.transform(
            reads,
            read ->
                RexInputRef.of(((RexFieldAccess) read).getField().getIndex(), left.getRowType()));
    CorrelationContext outer = new CorrelationContext(left, reads, values);
    if (lateral.getJoinType() == JoinRelType.INNER && readsNoTable(lateral.getRight())) {
      return RelNodes.conform(
          inline(lateral.getRight(), left, outer.inOuterPlan()), lateral.getRowType());
    }
    DecorrelatedPlan right = new Decorrelator(outer).rowsOf(lateral.getRight());
    JoinRelType type = right.alwaysOne() ? JoinRelType.LEFT : lateral.getJoinType();
    DecorrelatedPlan joined =
        DecorrelatedPlan.independent(left).join(right, type, List.of(), outer.inOuterPlan());
    return RelNodes.project(joined.plan(), joined.fields(), lateral.getRowType());
  }

  private static boolean isRead(RexNode part, CorrelationId outer) {
    return part instanceof RexFieldAccess access
        && access.getReferenceExpr() instanceof RexCorrelVariable row
        && row.id.equals(outer);
  }

  private static boolean readsNoTable(RelNode plan) {
    if (plan instanceof Values values) {
      return values.getTuples().size() == 1;
    }
    return (plan instanceof Filter
            || plan instanceof Flatten
            || (plan instanceof Project project && !project.containsOver()))
        && readsNoTable(plan.getInput(0));
  }

  /** Does the steps of a plan on each left row, whose fields stay in front. */
  private static RelNode inline(RelNode step, RelNode left, RexShuttle outerValues) {
    if (step instanceof Values values) {
      return RelNodes.project(
          left, RelNodes.concat(RelNodes.fields(left), values.getTuples().get(0)));
    }
    RelNode input = inline(step.getInput(0), left, outerValues);
    int width = RelNodes.width(left);
    if (step instanceof Flatten flatten) {
      return new Flatten(input, width + flatten.field());
    }
    List<RexNode> written =
        step instanceof Filter filter
            ? List.of(filter.getCondition())
            : ((Project) step).getProjects();
    List<RexNode> here =
        outerValues.apply(
            RelNodes.over(
                written,
                Util.skip(RelNodes.fields(input), width),
                left.getCluster().getRexBuilder()));
    return step instanceof Filter
        ? RelNodes.filter(input, here)
        : RelNodes.project(input, RelNodes.concat(RelNodes.fields(left), here));
  }
}
