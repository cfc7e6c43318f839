package dev.duroc.optimize;

import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Pushes a filter into each input of a UNION ALL, where it reads that input's fields as the union's
 * types.
 *
 * <pre>{@code
 * Filter(a > 1)      =>   Union
 *   Union                   Filter(a > 1)
 *     x                       x
 *     y                     Filter(a > 1)
 *                             y
 * }</pre>
 */
final class FilterUnionTransposeRule extends DurocRule {
  FilterUnionTransposeRule() {
    super(
        filter ->
            filter
                .operand(Filter.class)
                .predicate(DurocRule::isDeterministic)
                .oneInput(
                    union -> union.operand(Union.class).predicate(all -> all.all).anyInputs()));
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Filter filter = call.rel(0);
    Union union = call.rel(1);
    RexBuilder rex = filter.getCluster().getRexBuilder();
    List<RelNode> inputs = new ArrayList<>();
    for (RelNode input : union.getInputs()) {
      List<RexNode> fields = RelNodes.fields(input);
      RexNode condition =
          RexTrees.replace(
              filter.getCondition(),
              part -> {
                RexNode own =
                    part instanceof RexInputRef field ? fields.get(field.getIndex()) : null;
                return own == null
                        || SqlTypeUtil.equalSansNullability(
                            rex.getTypeFactory(), own.getType(), part.getType())
                    ? own
                    : rex.makeAbstractCast(part.getType(), own, false);
              });
      inputs.add(RelNodes.filter(input, List.of(condition)));
    }
    call.transformTo(union.copy(union.getTraitSet(), inputs, /* all= */ true));
  }
}
