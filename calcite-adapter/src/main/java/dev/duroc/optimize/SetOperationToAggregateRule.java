package dev.duroc.optimize;

import dev.duroc.algebra.Flatten;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.algebra.ZeroKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Intersect;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Implements INTERSECT and EXCEPT, with or without ALL, by counting the occurrences of each row in
 * each input.
 *
 * <pre>{@code
 * Minus          Flatten(COPIES(in_a, in_b))
 *   a      =>      Aggregate(by every field, in_a=COUNT(), in_b=COUNT())
 *   b                Union(all=true) of a and b, each row marked with its input
 * }</pre>
 */
final class SetOperationToAggregateRule extends DurocRule {
  private static final JavaMethodOperator COPIES =
      JavaMethodOperator.of("COPIES", OptimizerFunctions.class, "copies");

  SetOperationToAggregateRule() {
    super(
        operation ->
            operation.operand(SetOp.class).predicate(o -> !(o instanceof Union)).anyInputs());
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    SetOp operation = call.rel(0);
    int width = operation.getRowType().getFieldCount();
    int inputCount = operation.getInputs().size();
    RelBuilder builder = call.builder();
    List<RelNode> marked = new ArrayList<>();
    for (int i = 0; i < inputCount; i++) {
      marked.add(builder.push(operation.getInput(i)).projectPlus(builder.literal(i)).build());
    }
    builder.push(LogicalUnion.create(marked, true));
    builder.aggregate(
        builder.groupKey(ImmutableBitSet.range(width)),
        IntStream.range(0, inputCount)
            .mapToObj(
                i ->
                    builder
                        .count()
                        .filter(builder.equals(builder.field(width), builder.literal(i))))
            .toList());
    if (builder.peek() instanceof Aggregate) {
      builder.push(ZeroKeys.aggregate((Aggregate) builder.build()));
    }
    RexNode copies =
        COPIES
            .binding(operation instanceof Intersect, operation.all)
            .call(
                builder.getRexBuilder(),
                OptimizerFunctions.bagType(builder.getTypeFactory()),
                builder.fields().subList(width, width + inputCount));
    replace(
        call, builder.push(new Flatten(builder.projectPlus(copies).build(), width + inputCount)));
  }
}
