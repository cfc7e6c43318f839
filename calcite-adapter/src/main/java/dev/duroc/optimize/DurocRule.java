package dev.duroc.optimize;

import dev.duroc.algebra.PlanFactories;
import dev.duroc.algebra.RelNodes;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.tools.RelBuilderFactory;
import org.jspecify.annotations.Nullable;

/** A rule that needs no {@code Config} of its own, and whose builder leaves plans as they are. */
abstract class DurocRule extends RelRule<RelRule.Config> {
  DurocRule(OperandTransform operands) {
    super(new Pattern(operands));
  }

  /** Whether a filter may be moved or split: one that draws lots or asserts something may not. */
  static boolean isDeterministic(Filter filter) {
    return RexUtil.isDeterministic(filter.getCondition());
  }

  /** Replaces the matched node with the builder's plan, cast to the types that the node had. */
  static void replace(RelOptRuleCall call, RelBuilder builder) {
    call.transformTo(RelNodes.conform(builder.build(), call.rel(0).getRowType()));
  }

  private record Pattern(OperandTransform operandSupplier) implements RelRule.Config {
    @Override
    public RelBuilderFactory relBuilderFactory() {
      return PlanFactories.BUILDERS;
    }

    @Override
    public @Nullable String description() {
      return null;
    }

    @Override
    public RelOptRule toRule() {
      throw fixed();
    }

    @Override
    public RelRule.Config withRelBuilderFactory(RelBuilderFactory factory) {
      throw fixed();
    }

    @Override
    public RelRule.Config withDescription(@Nullable String description) {
      throw fixed();
    }

    @Override
    public RelRule.Config withOperandSupplier(OperandTransform transform) {
      throw fixed();
    }

    private static UnsupportedOperationException fixed() {
      return new UnsupportedOperationException("Duroc's rules cannot be configured");
    }
  }
}
