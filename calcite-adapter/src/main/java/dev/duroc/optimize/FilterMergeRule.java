package dev.duroc.optimize;

import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.rel.core.Filter;

/**
 * Merges two adjacent filters, so that the upper filter's predicates can be pushed further down.
 * The engine evaluates predicates in order, so those of the lower filter come first.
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
