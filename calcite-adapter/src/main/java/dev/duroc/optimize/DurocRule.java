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

/**
 * The base class of Duroc's rules. They need no {@code Config} of their own, and their builder does
 * not simplify plans.
 */
abstract class DurocRule extends RelRule<RelRule.Config> {
  DurocRule(OperandTransform operands) {
    super(new Pattern(operands));
  }

  /**
   * Whether a filter may be moved or split. A filter that is random or contains an assertion may
   * not.
   */
  static boolean isDeterministic(Filter filter) {
    return RexUtil.isDeterministic(filter.getCondition());
  }

  /** Replaces the matched node with the builder's plan, cast to the node's row type. */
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
      throw notConfigurable();
    }

    @Override
    public RelRule.Config withRelBuilderFactory(RelBuilderFactory factory) {
      throw notConfigurable();
    }

    @Override
    public RelRule.Config withDescription(@Nullable String description) {
      throw notConfigurable();
    }

    @Override
    public RelRule.Config withOperandSupplier(OperandTransform transform) {
      throw notConfigurable();
    }

    private static UnsupportedOperationException notConfigurable() {
      return new UnsupportedOperationException("Duroc's rules cannot be configured");
    }
  }
}
