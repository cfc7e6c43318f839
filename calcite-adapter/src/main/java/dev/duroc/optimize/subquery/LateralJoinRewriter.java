package dev.duroc.optimize.subquery;

import com.google.common.collect.Lists;
import dev.duroc.algebra.Flatten;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.Subquery;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.Util;

/**
 * Rewrites LATERAL as an ordinary join, or without a join if it reads only the current left row.
 */
public final class LateralJoinRewriter {
  private LateralJoinRewriter() {}

  /**
   * Moves a filter's leading predicates to the left side of a LATERAL below it, if they read only
   * that side. The right side is then not evaluated for the rows that they exclude, where it might
   * fail.
   */
  public static RelNode filterLeftFirst(Filter filter) {
    if (!(filter.getInput() instanceof Correlate lateral)
        || !RexUtil.isDeterministic(filter.getCondition())) {
      return filter;
    }
    List<RexNode> predicates = RelOptUtil.conjunctions(filter.getCondition());
    List<RexNode> onLeft =
        predicates.stream()
            .takeWhile(
                predicate ->
                    RelOptUtil.InputFinder.bits(predicate).length()
                        <= RelNodes.width(lateral.getLeft()))
            .toList();
    RelNode left = RelNodes.filter(lateral.getLeft(), onLeft);
    return onLeft.isEmpty()
        ? filter
        : RelNodes.filter(
            lateral.copy(lateral.getTraitSet(), List.of(left, lateral.getRight())),
            Util.skip(predicates, onLeft.size()));
  }

  public static RelNode join(Correlate lateral) {
    RelNode left = lateral.getLeft();
    List<RexNode> references =
        SubqueryRemover.findInPlan(
            lateral.getRight(), part -> isOuterReference(part, lateral.getCorrelationId()));
    List<RexNode> values =
        Lists.transform(
            references,
            reference ->
                RexInputRef.of(
                    ((RexFieldAccess) reference).getField().getIndex(), left.getRowType()));
    CorrelationContext outer = new CorrelationContext(left, references, values);
    if (lateral.getJoinType() == JoinRelType.INNER && readsNoTable(lateral.getRight())) {
      return RelNodes.conform(
          inline(lateral.getRight(), left, outer.inOuterPlan()), lateral.getRowType());
    }
    RexBuilder rex = lateral.getCluster().getRexBuilder();
    RexNode tag = VolatileSubqueries.rowTag(rex);
    RexNode tagReference = Subquery.Outer.of(rex, tag.getType(), Integer.MAX_VALUE);
    RelNode inner =
        VolatileSubqueries.dependingOn(tagReference, lateral.getRight(), references::contains);
    DecorrelatedPlan rows = DecorrelatedPlan.uncorrelated(left);
    if (!inner.equals(lateral.getRight())) {
      RelNode tagged = RelNodes.project(left, RelNodes.concat(rows.fields(), List.of(tag)));
      rows = DecorrelatedPlan.uncorrelated(tagged).withFields(rows.fields());
      outer =
          new CorrelationContext(
              tagged,
              RelNodes.concat(references, List.of(tagReference)),
              RelNodes.concat(values, List.of(RelNodes.lastField(tagged))));
    }
    outer = outer.withSpellings();
    DecorrelatedPlan right = new Decorrelator(outer).decorrelate(inner);
    JoinRelType type = right.singleRow() ? JoinRelType.LEFT : lateral.getJoinType();
    DecorrelatedPlan joined = rows.join(right, type, List.of(), outer.inOuterPlan());
    return RelNodes.project(joined.plan(), joined.fields(), lateral.getRowType());
  }

  private static boolean isOuterReference(RexNode part, CorrelationId outer) {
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

  /** Applies the operators of a plan directly to each left row, whose fields stay first. */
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
    List<RexNode> original =
        step instanceof Filter filter
            ? List.of(filter.getCondition())
            : ((Project) step).getProjects();
    List<RexNode> here =
        outerValues.apply(
            RelNodes.substitute(
                original,
                Util.skip(RelNodes.fields(input), width),
                left.getCluster().getRexBuilder()));
    return step instanceof Filter
        ? RelNodes.filter(input, here)
        : RelNodes.project(input, RelNodes.concat(RelNodes.fields(left), here));
  }
}
