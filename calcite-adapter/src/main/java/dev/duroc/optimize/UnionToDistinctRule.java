package dev.duroc.optimize;

import dev.duroc.algebra.ZeroKeys;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.logical.LogicalUnion;

/**
 * Rewrites UNION as UNION ALL followed by an aggregate that removes duplicates.
 *
 * <pre>{@code
 * Union(all=false)   =>   Aggregate(by every field)
 *                           Union(all=true)
 * }</pre>
 */
final class UnionToDistinctRule extends DurocRule {
  UnionToDistinctRule() {
    super(union -> union.operand(Union.class).predicate(u -> !u.all).anyInputs());
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Union union = call.rel(0);
    RelNode distinct =
        call.builder().push(LogicalUnion.create(union.getInputs(), true)).distinct().build();
    replace(
        call,
        call.builder()
            .push(distinct instanceof Aggregate groups ? ZeroKeys.aggregate(groups) : distinct));
  }
}
