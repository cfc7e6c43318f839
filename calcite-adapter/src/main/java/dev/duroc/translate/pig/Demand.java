package dev.duroc.translate.pig;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * What the rest of the query needs of a node's columns.
 *
 * @param used the columns that it reads at all
 * @param inspected those that it computes with, and does not just pass on to the result
 * @param names what it calls some of them
 */
record Demand(ImmutableBitSet used, ImmutableBitSet inspected, Map<Integer, String> names) {
  static final Demand NOTHING = new Demand(ImmutableBitSet.of(), ImmutableBitSet.of(), Map.of());

  static Demand ofResult(RelDataType row) {
    return NOTHING.passing(ImmutableBitSet.range(row.getFieldCount()));
  }

  Demand passing(ImmutableBitSet columns) {
    return new Demand(used.union(columns), inspected, names);
  }

  Demand inspecting(ImmutableBitSet columns) {
    return new Demand(used.union(columns), inspected.union(columns), names);
  }

  /** What this asks of a node's input, when the node's columns are these expressions of it. */
  Demand through(List<? extends RexNode> expressions, RelDataType row) {
    Demand below = NOTHING;
    Map<Integer, String> called = new HashMap<>();
    for (int column : used.intersect(ImmutableBitSet.range(expressions.size()))) {
      RexNode expression = expressions.get(column);
      ImmutableBitSet inputs = RelOptUtil.InputFinder.bits(expression);
      below =
          expression instanceof RexInputRef && !inspected.get(column)
              ? below.passing(inputs)
              : below.inspecting(inputs);
      if (expression instanceof RexInputRef input) {
        name(column, row).ifPresent(name -> called.putIfAbsent(input.getIndex(), name));
      }
    }
    return new Demand(below.used, below.inspected, called);
  }

  /** The name that the user gave a column, here or further up. */
  Optional<String> name(int column, RelDataType row) {
    return Optional.of(row.getFieldNames().get(column))
        .filter(name -> !name.contains("$"))
        .or(() -> Optional.ofNullable(names.get(column)));
  }
}
