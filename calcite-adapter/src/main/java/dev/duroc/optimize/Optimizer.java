package dev.duroc.optimize;

import com.google.common.collect.Iterables;
import com.google.common.graph.Traverser;
import dev.duroc.algebra.PlanFactories;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.SharedPlan;
import dev.duroc.diagnostic.Cancellation;
import dev.duroc.optimize.join.CardinalityEstimator;
import dev.duroc.optimize.join.JoinReorderer;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.plan.hep.HepProgramBuilder;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.rules.FilterJoinRule.FilterIntoJoinRule.FilterIntoJoinRuleConfig;
import org.apache.calcite.rel.rules.FilterJoinRule.JoinConditionPushRule.JoinConditionPushRuleConfig;
import org.apache.calcite.rex.RexInputRef;

/**
 * The logical optimiser, which runs its rules in fixed phases. In its output the only set operation
 * is UNION ALL, and every aggregate has a single grouping set and only functions that support
 * partial aggregation.
 */
public final class Optimizer {
  private static final RulePhases SET_OPERATIONS_AND_AGGREGATES =
      new RulePhases(
          List.of(new UnionToDistinctRule(), new SetOperationToAggregateRule()),
          List.of(new GuardFilteredArgumentsRule()),
          List.of(new ReduceAggregatesRule()),
          List.of(new ExpandDistinctAggregatesRule()));

  private Optimizer() {}

  /**
   * Optimises plans that run together. A subplan that several of them read becomes a {@link
   * SharedPlan}.
   */
  public static List<RelNode> optimize(List<RelNode> plans, CardinalityEstimator estimator) {
    PlanNormalizer normalizer = new PlanNormalizer();
    return CommonSubplanExtractor.extract(
        plans.stream().map(normalizer::apply).toList(), tree -> optimizeTree(tree, estimator));
  }

  private static RelNode optimizeTree(RelNode tree, CardinalityEstimator estimator) {
    RelNode plan = tree;
    if (contains(plan, node -> node instanceof Filter && PruneFalseFilterRule.appliesTo(node))) {
      plan = new RulePhases(List.of(new PruneFalseFilterRule())).apply(plan);
    }
    if (contains(plan, node -> node instanceof Join)) {
      plan = JoinRules.PUSH_FILTERS.apply(plan);
      RelNode inferred = JoinPredicateInference.apply(plan);
      plan =
          JoinReorderer.apply(
              inferred.equals(plan) ? plan : JoinRules.PUSH_FILTERS.apply(inferred), estimator);
    } else if (contains(
        plan, node -> node instanceof Filter filter && doesWork(filter.getInput()))) {
      plan = new RulePhases(transposeRules()).apply(plan);
    }
    if (contains(plan, node -> node instanceof Aggregate || node instanceof SetOp)) {
      boolean filtersSets =
          contains(
              plan,
              node ->
                  node instanceof Filter filter
                      && contains(filter.getInput(), SetOp.class::isInstance));
      plan = SET_OPERATIONS_AND_AGGREGATES.apply(plan);
      // UNION, INTERSECT and EXCEPT are now aggregates of a UNION ALL, which filters can pass.
      plan = filtersSets ? new RulePhases(transposeRules()).apply(plan) : plan;
    }
    if (contains(plan, node -> node instanceof Project project && project.containsOver())) {
      plan =
          WindowTopNPushdown.apply(
              new RulePhases(
                      List.of(new ReduceWindowFunctionsRule()), List.of(new ProjectToWindowRule()))
                  .apply(plan));
    }
    return contains(plan, Join.class::isInstance) ? RangeJoinSummaries.apply(plan) : plan;
  }

  private static List<RelOptRule> transposeRules() {
    return List.of(
        new FilterProjectTransposeRule(),
        new FilterFlattenTransposeRule(),
        new FilterAggregateTransposeRule(),
        new FilterWindowTransposeRule(),
        new FilterSortTransposeRule(),
        new FilterUnionTransposeRule(),
        new FilterMergeRule());
  }

  /** Whether a plan does anything that a filter below it would spare. If not, no rule is loaded. */
  private static boolean doesWork(RelNode plan) {
    return contains(
        plan,
        node ->
            node instanceof Project project
                ? !project.getProjects().stream().allMatch(RexInputRef.class::isInstance)
                : !(node instanceof Filter || node.getInputs().isEmpty()));
  }

  /** A holder class, so that a script with no join does not pay for loading these rules. */
  private static final class JoinRules {
    static final RulePhases PUSH_FILTERS =
        new RulePhases(
            RelNodes.concat(
                transposeRules(),
                List.of(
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
                        .toRule())));
  }

  private static boolean contains(RelNode plan, Predicate<RelNode> predicate) {
    return Iterables.any(
        Traverser.forGraph(RelNode::getInputs).depthFirstPreOrder(plan), predicate::test);
  }

  /** Runs rules in fixed phases. The rules of a phase run until none of them applies. */
  private static final class RulePhases {
    private final HepProgram program;

    @SafeVarargs
    RulePhases(List<RelOptRule>... phases) {
      HepProgramBuilder builder = HepProgram.builder();
      for (List<RelOptRule> rules : phases) {
        builder.addRuleCollection(rules);
      }
      this.program = builder.build();
    }

    RelNode apply(RelNode plan) {
      HepPlanner planner =
          new HepPlanner(program) {
            @Override
            public void checkCancel() {
              Cancellation.check();
            }
          };
      planner.setRoot(plan);
      return planner.findBestExp();
    }
  }
}
