package dev.duroc.optimize;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Replaces a filter that is trivially false with LIMIT 0, so that no input is read. Clients use
 * such filters to get the columns of a query.
 *
 * <pre>{@code
 * Filter(1 = 0)   =>   Sort(fetch=0)
 *   input                input
 * }</pre>
 */
final class PruneFalseFilterRule extends DurocRule {
  PruneFalseFilterRule() {
    super(
        filter ->
            filter.operand(Filter.class).predicate(PruneFalseFilterRule::appliesTo).anyInputs());
  }

  static boolean appliesTo(RelNode node) {
    return node instanceof Filter filter
        && isDeterministic(filter)
        && RelOptUtil.conjunctions(filter.getCondition()).stream()
            .anyMatch(PruneFalseFilterRule::isFalse);
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Filter filter = call.rel(0);
    RexNode none = filter.getCluster().getRexBuilder().makeExactLiteral(BigDecimal.ZERO);
    call.transformTo(LogicalSort.create(filter.getInput(), RelCollations.EMPTY, null, none));
  }

  private static boolean isFalse(RexNode condition) {
    if (condition instanceof RexCall call
        && call.getOperands().size() == 2
        && call.getOperands().stream().allMatch(PruneFalseFilterRule::isIntegerLiteral)) {
      int order = valueOf(call.getOperands().get(0)).compareTo(valueOf(call.getOperands().get(1)));
      return switch (call.getKind()) {
        case EQUALS -> order != 0;
        case NOT_EQUALS -> order == 0;
        case LESS_THAN -> order >= 0;
        case GREATER_THAN -> order <= 0;
        default -> false;
      };
    }
    return condition.isAlwaysFalse();
  }

  private static boolean isIntegerLiteral(RexNode node) {
    return node instanceof RexLiteral literal
        && !literal.isNull()
        && SqlTypeUtil.isIntType(node.getType());
  }

  private static BigDecimal valueOf(RexNode number) {
    return requireNonNull(((RexLiteral) number).getValueAs(BigDecimal.class));
  }
}
