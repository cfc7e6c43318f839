package dev.duroc.optimize;

import com.google.common.collect.Iterables;
import com.google.common.graph.Traverser;
import dev.duroc.algebra.Algebra;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.rules.FilterJoinRule.FilterIntoJoinRule.FilterIntoJoinRuleConfig;
import org.apache.calcite.rel.rules.FilterJoinRule.JoinConditionPushRule.JoinConditionPushRuleConfig;
import org.apache.calcite.rex.RexUtil;

/**
 * Runs the rules in fixed phases. What comes out holds only UNION ALL among set operations, and
 * only aggregates with one grouping whose functions can be worked out in parts and then combined.
 */
public final class Optimizer {
  private static final Phases SET_OPERATIONS_AND_AGGREGATES =
      new Phases(
          List.of(new DistinctUnionRule(), new CountedSetOperationRule()),
          List.of(new GuardFilteredArgumentsRule()),
          List.of(new ReduceAggregatesRule()),
          List.of(new DistinctAggregatesRule()));

  private static final Phases GROUPING_SETS =
      new Phases(List.of(new GuardFilteredArgumentsRule()), List.of(new GroupingSetsRule()));

  private Optimizer() {}

  /** Optimises plans that run together. What several of them read becomes a {@link SharedPlan}. */
  public static List<RelNode> optimize(List<RelNode> plans) {
    return finish(plans.stream().map(Optimizer::expand).toList());
  }

  /** Cuts plans that have been {@linkplain #expand expanded}, and optimises each piece. */
  static List<RelNode> finish(List<RelNode> plans) {
    return Sharing.cut(plans, Optimizer::optimizePiece);
  }

  /** These rewrites give an input more readers, so they come before the cut. */
  static RelNode expand(RelNode written) {
    RelNode plan = written;
    if (contains(plan, Optimizer::hasSubquery)) {
      plan = Joins.PHASES.apply(Subqueries.remove(plan));
    }
    if (contains(
        plan, node -> node instanceof Aggregate group && GroupingSetsRule.applies(group))) {
      plan = GROUPING_SETS.apply(plan);
    }
    return plan;
  }

  private static RelNode optimizePiece(RelNode piece) {
    RelNode plan = piece;
    if (contains(plan, node -> node instanceof Join)) {
      plan = Joins.PHASES.apply(plan);
    }
    if (contains(plan, node -> node instanceof Aggregate || node instanceof SetOp)) {
      plan = SET_OPERATIONS_AND_AGGREGATES.apply(plan);
    }
    if (contains(plan, node -> node instanceof Project project && project.containsOver())) {
      plan =
          new Phases(List.of(new ReduceWindowFunctionsRule()), List.of(new WindowRule()))
              .apply(plan);
    }
    return plan;
  }

  /** In a class of its own, so that a script with no join does not wait for these rules to load. */
  private static final class Joins {
    static final List<RelOptRule> PUSH_FILTERS =
        List.of(
            new FilterThroughProjectRule(),
            FilterIntoJoinRuleConfig.DEFAULT
                .withRelBuilderFactory(Algebra.BUILDERS)
                .withOperandSupplier(
                    filter ->
                        filter
                            .operand(Filter.class)
                            .predicate(DurocRule::isDeterministic)
                            .oneInput(join -> join.operand(Join.class).anyInputs()))
                .toRule(),
            JoinConditionPushRuleConfig.DEFAULT.withRelBuilderFactory(Algebra.BUILDERS).toRule(),
            new FilterMergeRule());

    static final Phases PHASES =
        new Phases(PUSH_FILTERS, List.of(new PostponeCrossJoinRule()), PUSH_FILTERS);
  }

  private static boolean contains(RelNode plan, Predicate<RelNode> test) {
    return Iterables.any(
        Traverser.forGraph(RelNode::getInputs).depthFirstPreOrder(plan), test::test);
  }

  private static boolean hasSubquery(RelNode node) {
    return node instanceof Correlate
        || (node instanceof Filter filter && RexUtil.SubQueryFinder.containsSubQuery(filter))
        || (node instanceof Project project && RexUtil.SubQueryFinder.containsSubQuery(project))
        || (node instanceof Join join && RexUtil.SubQueryFinder.containsSubQuery(join));
  }
}
