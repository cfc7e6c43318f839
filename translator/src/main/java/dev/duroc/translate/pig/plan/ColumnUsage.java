package dev.duroc.translate.pig.plan;

import dev.duroc.algebra.RelNodes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * What the rest of the query needs of a node's columns.
 *
 * @param used the columns that it reads at all
 * @param inspected those that it computes with, and does not just pass on to the result
 * @param names what it calls some of them
 * @param mayVanish whether no row will do in place of the aggregates of nothing
 */
public record ColumnUsage(
    ImmutableBitSet used,
    ImmutableBitSet inspected,
    Map<Integer, String> names,
    boolean mayVanish) {
  static final ColumnUsage NOTHING =
      new ColumnUsage(ImmutableBitSet.of(), ImmutableBitSet.of(), Map.of(), false);

  /** All the columns of a result, which is either only written out or also read again. */
  public static ColumnUsage ofResult(RelDataType row, boolean readAgain) {
    ImmutableBitSet all = ImmutableBitSet.range(row.getFieldCount());
    return readAgain ? NOTHING.inspecting(all) : NOTHING.passing(all);
  }

  /** The name that the user gave a column, here or further up. */
  public Optional<String> name(int column, RelDataType row) {
    return Optional.of(row.getFieldNames().get(column))
        .filter(name -> !isMadeUp(name, row))
        .or(() -> Optional.ofNullable(names.get(column)));
  }

  ColumnUsage passing(ImmutableBitSet columns) {
    return new ColumnUsage(used.union(columns), inspected, names, false);
  }

  ColumnUsage inspecting(ImmutableBitSet columns) {
    return new ColumnUsage(used.union(columns), inspected.union(columns), names, false);
  }

  ColumnUsage vanishing(boolean allowed) {
    return new ColumnUsage(used, inspected, names, allowed);
  }

  /** What two readers need between them. */
  ColumnUsage plus(ColumnUsage other) {
    Map<Integer, String> both = new HashMap<>(other.names);
    both.putAll(names);
    return new ColumnUsage(
        used.union(other.used),
        inspected.union(other.inspected),
        both,
        mayVanish && other.mayVanish);
  }

  /** What this asks of an input whose columns are this node's from {@code first} on. */
  ColumnUsage of(RelNode input, int first, RelDataType row) {
    List<RexNode> columns =
        new ArrayList<>(
            Collections.nCopies(first, input.getCluster().getRexBuilder().makeLiteral(true)));
    columns.addAll(RelNodes.fields(input));
    return through(columns, row).vanishing(false);
  }

  /**
   * What this asks of a node's input, when the node's first columns are these expressions of it.
   */
  ColumnUsage through(List<? extends RexNode> expressions, RelDataType row) {
    ColumnUsage below = NOTHING;
    Map<Integer, String> called = new HashMap<>();
    for (int column : used.intersect(ImmutableBitSet.range(expressions.size()))) {
      RexNode expression = expressions.get(column);
      ImmutableBitSet inputs = RelOptUtil.InputFinder.bits(expression);
      Optional<Integer> same = PlanProperties.column(expression);
      below =
          same.isPresent() && !inspected.get(column)
              ? below.passing(inputs)
              : below.inspecting(inputs);
      same.ifPresent(input -> name(column, row).ifPresent(name -> called.putIfAbsent(input, name)));
    }
    return new ColumnUsage(below.used, below.inspected, called, mayVanish);
  }

  /** Calcite calls a second {@code city} {@code city0}, and a third {@code city1}. */
  private static boolean isMadeUp(String name, RelDataType row) {
    String stem = name.substring(0, Math.max(0, name.length() - 1));
    return name.contains("$")
        || name.matches("QualifyExpression|markCol\\d*")
        || (name.matches(".+\\d") && row.getFieldNames().containsAll(List.of(stem, stem + "0")));
  }
}
