package dev.duroc.optimize;

import com.google.common.collect.Iterables;
import com.google.common.graph.Traverser;
import dev.duroc.algebra.PlanFactories;
import dev.duroc.algebra.SharedPlan;
import dev.duroc.optimize.join.CardinalityEstimator;
import dev.duroc.optimize.join.JoinReorderer;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.rules.FilterJoinRule.FilterIntoJoinRule.FilterIntoJoinRuleConfig;
import org.apache.calcite.rel.rules.FilterJoinRule.JoinConditionPushRule.JoinConditionPushRuleConfig;

/**
 * Runs the rules in fixed phases. What comes out holds only UNION ALL among set operations, and
 * only aggregates with one grouping whose functions can be worked out in parts and then combined.
 */
public final class Optimizer {
  private static final RulePhases SET_OPERATIONS_AND_AGGREGATES =
      new RulePhases(
          List.of(new UnionToDistinctRule(), new SetOperationToAggregateRule()),
          List.of(new GuardFilteredArgumentsRule()),
          List.of(new ReduceAggregatesRule()),
          List.of(new ExpandDistinctAggregatesRule()));

  private Optimizer() {}

  /** Optimises plans that run together. What several of them read becomes a {@link SharedPlan}. */
  public static List<RelNode> optimize(List<RelNode> plans, CardinalityEstimator estimator) {
    PlanNormalizer expansion = new PlanNormalizer();
    return CommonSubplanExtractor.cut(
        plans.stream().map(expansion::apply).toList(), piece -> optimizePiece(piece, estimator));
  }

  private static RelNode optimizePiece(RelNode piece, CardinalityEstimator estimator) {
    RelNode plan = piece;
    if (contains(plan, node -> node instanceof Filter && PruneFalseFilterRule.appliesTo(node))) {
      plan = new RulePhases(List.of(new PruneFalseFilterRule())).apply(plan);
    }
    if (contains(plan, node -> node instanceof Join)) {
      plan = JoinReorderer.apply(Joins.PUSH_FILTERS.apply(plan), estimator);
    }
    if (contains(plan, node -> node instanceof Aggregate || node instanceof SetOp)) {
      plan = SET_OPERATIONS_AND_AGGREGATES.apply(plan);
    }
    if (contains(plan, node -> node instanceof Project project && project.containsOver())) {
      plan =
          WindowTopNPushdown.apply(
              new RulePhases(
                      List.of(new ReduceWindowFunctionsRule()), List.of(new ProjectToWindowRule()))
                  .apply(plan));
    }
    return plan;
  }

  /** In a class of its own, so that a script with no join does not wait for these rules to load. */
  private static final class Joins {
    static final RulePhases PUSH_FILTERS =
        new RulePhases(
            List.of(
                new FilterProjectTransposeRule(),
                FilterIntoJoinRuleConfig.DEFAULT
                    .withRelBuilderFactory(PlanFactories.BUILDERS)
                    .withOperandSupplier(
                        filter ->
                            filter
                                .operand(Filter.class)
                                .predicate(DurocRule::isDeterministic)
                                .oneInput(join -> join.operand(Join.class).anyInputs()))
                    .toRule(),
                JoinConditionPushRuleConfig.DEFAULT
                    .withRelBuilderFactory(PlanFactories.BUILDERS)
                    .toRule(),
                new FilterMergeRule()));
  }

  private static boolean contains(RelNode plan, Predicate<RelNode> test) {
    return Iterables.any(
        Traverser.forGraph(RelNode::getInputs).depthFirstPreOrder(plan), test::test);
  }
}
