package dev.duroc.translate.pig.plan;

import dev.duroc.algebra.RelNodes;
import dev.duroc.translate.pig.expression.EmptyStrings;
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
import org.apache.commons.lang3.StringUtils;

/**
 * How the rest of the query uses a node's columns.
 *
 * @param used the columns that are read at all
 * @param inspected the columns that are computed with, rather than only passed through to the
 *     result
 * @param names the names that the query gives to some of the columns
 * @param mayBeEmpty whether an aggregate of an empty input may return no row instead of one
 */
public record ColumnUsage(
    ImmutableBitSet used,
    ImmutableBitSet inspected,
    Map<Integer, String> names,
    boolean mayBeEmpty) {
  static final ColumnUsage NOTHING =
      new ColumnUsage(ImmutableBitSet.of(), ImmutableBitSet.of(), Map.of(), false);

  /**
   * Uses all the columns of a query's result, which is either only written out or also read by
   * later queries.
   */
  public static ColumnUsage ofResult(RelDataType row, boolean readAgain) {
    ImmutableBitSet all = ImmutableBitSet.range(row.getFieldCount());
    return readAgain ? NOTHING.withInspected(all) : NOTHING.withUsed(all);
  }

  /** The name that the user gave a column, at this node or higher in the plan. */
  public Optional<String> name(int column, RelDataType row) {
    return Optional.of(row.getFieldNames().get(column))
        .filter(name -> !isGenerated(name, row))
        .or(() -> Optional.ofNullable(names.get(column)));
  }

  ColumnUsage withUsed(ImmutableBitSet columns) {
    return new ColumnUsage(used.union(columns), inspected, names, false);
  }

  ColumnUsage withInspected(ImmutableBitSet columns) {
    return new ColumnUsage(used.union(columns), inspected.union(columns), names, false);
  }

  ColumnUsage allowingEmpty(boolean allowed) {
    return new ColumnUsage(used, inspected, names, allowed);
  }

  /** The combined usage of two consumers. */
  ColumnUsage plus(ColumnUsage other) {
    Map<Integer, String> both = new HashMap<>(other.names);
    both.putAll(names);
    return new ColumnUsage(
        used.union(other.used),
        inspected.union(other.inspected),
        both,
        mayBeEmpty && other.mayBeEmpty);
  }

  /** The usage of an input whose columns are this node's columns from {@code first} onwards. */
  ColumnUsage of(RelNode input, int first, RelDataType row) {
    List<RexNode> columns =
        new ArrayList<>(
            Collections.nCopies(first, input.getCluster().getRexBuilder().makeLiteral(true)));
    columns.addAll(RelNodes.fields(input));
    return through(columns, row).allowingEmpty(false);
  }

  /**
   * The usage of a node's input, given the expressions over it that compute the node's first
   * columns.
   */
  ColumnUsage through(List<? extends RexNode> expressions, RelDataType row) {
    ColumnUsage below = NOTHING;
    Map<Integer, String> inputNames = new HashMap<>();
    for (int column : used.intersect(ImmutableBitSet.range(expressions.size()))) {
      RexNode expression = expressions.get(column);
      ImmutableBitSet inputs = RelOptUtil.InputFinder.bits(expression);
      Optional<Integer> same = PlanProperties.column(expression);
      below =
          same.isPresent() && !inspected.get(column)
              ? below.withUsed(inputs)
              : below.withUsed(inputs).withInspected(EmptyStrings.distinguishedIn(expression));
      same.ifPresent(
          input -> name(column, row).ifPresent(name -> inputNames.putIfAbsent(input, name)));
    }
    return new ColumnUsage(below.used, below.inspected, inputNames, mayBeEmpty);
  }

  /**
   * Whether Calcite generated a name. It calls a second {@code city} {@code city0}, and a third
   * {@code city1}. A name with no Latin letter is of no more use, unless it is a year.
   */
  private static boolean isGenerated(String name, RelDataType row) {
    String stem = name.substring(0, Math.max(0, name.length() - 1));
    return name.contains("$")
        || !StringUtils.stripAccents(name).matches("(?s).*[A-Za-z].*|\\d{4}")
        || name.matches("QualifyExpression|markCol\\d*")
        || (name.matches(".+\\d") && row.getFieldNames().containsAll(List.of(stem, stem + "0")));
  }
}
