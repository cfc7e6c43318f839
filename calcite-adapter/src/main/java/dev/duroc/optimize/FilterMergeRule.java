package dev.duroc.optimize;

import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.rel.core.Filter;

/**
 * Makes one filter of two, so that the upper one's tests can move further down. The engine makes
 * the tests in order, and the lower filter's come first.
 *
 * <pre>{@code
 * Filter(b)       =>   Filter(a AND b)
 *   Filter(a)
 * }</pre>
 */
final class FilterMergeRule extends DurocRule {
  FilterMergeRule() {
    super(
        upper ->
            upper
                .operand(Filter.class)
                .predicate(DurocRule::isDeterministic)
                .oneInput(
                    lower ->
                        lower
                            .operand(Filter.class)
                            .predicate(DurocRule::isDeterministic)
                            .anyInputs()));
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Filter upper = call.rel(0);
    Filter lower = call.rel(1);
    call.transformTo(
        call.builder()
            .push(lower.getInput())
            .filter(lower.getCondition(), upper.getCondition())
            .build());
  }
}
