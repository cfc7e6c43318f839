package dev.duroc.translate.pig.plan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.algebra.RelNodes;
import dev.duroc.sql.function.InternalOperators;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.translate.pig.expression.RexTranslator;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.tools.RelBuilder;

/**
 * A window's partitioning, order and frame, normalised for translation to Pig.
 *
 * @param order the sort keys, excluding constants
 */
record PigWindowSpec(
    List<RexNode> partition,
    List<RexFieldCollation> order,
    Unit unit,
    RexWindowBound first,
    RexWindowBound last,
    RexWindowExclusion exclusion) {
  /** The unit of the frame bounds. A RANGE frame without offsets counts peer groups. */
  enum Unit {
    ROWS,
    GROUPS,
    RANGE
  }

  static PigWindowSpec of(RexOver over) {
    RexWindow window = over.getWindow();
    List<RexFieldCollation> order =
        window.orderKeys.stream()
            .filter(key -> !marksGroups(key) && SqlCasts.constant(key.left) == null)
            .toList();
    RexWindowBound first = window.getLowerBound();
    RexWindowBound last = window.getUpperBound();
    boolean offsets = first.getOffset() != null || last.getOffset() != null;
    Unit unit =
        window.orderKeys.stream().anyMatch(PigWindowSpec::marksGroups)
            ? Unit.GROUPS
            : window.isRows() ? Unit.ROWS : offsets ? Unit.RANGE : Unit.GROUPS;
    PigWindowSpec spec =
        new PigWindowSpec(window.partitionKeys, order, unit, first, last, window.getExclude());
    return order.isEmpty() && unit == Unit.GROUPS && !offsets
        ? spec.between(RexWindowBounds.UNBOUNDED_PRECEDING, RexWindowBounds.UNBOUNDED_FOLLOWING)
        : spec;
  }

  /** A window whose frame is the whole partition. */
  static PigWindowSpec whole(List<RexNode> partition, List<RexFieldCollation> order) {
    return new PigWindowSpec(
        partition,
        order,
        Unit.ROWS,
        RexWindowBounds.UNBOUNDED_PRECEDING,
        RexWindowBounds.UNBOUNDED_FOLLOWING,
        RexWindowExclusion.EXCLUDE_NO_OTHER);
  }

  PigWindowSpec whole() {
    return whole(partition, order);
  }

  /** A window whose frame is the current row's peers. */
  PigWindowSpec peers() {
    return whole(keys(), List.of());
  }

  /** The same bounds, counted in rows, over another partitioning and order. */
  PigWindowSpec inRows(List<RexNode> newPartition, List<RexFieldCollation> newOrder) {
    return new PigWindowSpec(newPartition, newOrder, Unit.ROWS, first, last, exclusion);
  }

  private PigWindowSpec between(RexWindowBound from, RexWindowBound to) {
    return new PigWindowSpec(partition, order, unit, from, to, exclusion);
  }

  /** The partition keys followed by the sort keys. */
  List<RexNode> keys() {
    return RelNodes.concat(partition, Lists.transform(order, key -> key.left));
  }

  boolean isWhole() {
    return first.isUnbounded() && last.isUnbounded() && excludesNothing();
  }

  /**
   * Whether the frame extends some number of units before and after the current row, as {@code
   * Over}'s frames do.
   */
  boolean surroundsCurrentRow() {
    return unit != Unit.RANGE && !first.isFollowing() && !last.isPreceding() && excludesNothing();
  }

  boolean excludesNothing() {
    return exclusion == RexWindowExclusion.EXCLUDE_NO_OTHER;
  }

  /** The distance of a bound from the current row, in the frame's units. */
  static int distance(RexWindowBound bound) {
    RexNode offset = bound.getOffset();
    if (offset == null) {
      return bound.isUnbounded() ? PigWindow.UNBOUNDED : 0;
    } else if (SqlCasts.constant(offset) instanceof Number count && count.longValue() >= 0) {
      // Cap the distance, since Over adds the row's position to it.
      return (int) Math.min(count.longValue(), Integer.MAX_VALUE / 2);
    }
    throw RexTranslator.unsupported("a frame whose size is not a non-negative integer")
        .toException();
  }

  /** Builds a window function call over this window, in the form that {@link #of} reads back. */
  RexNode apply(
      RelBuilder builder,
      SqlAggFunction function,
      RelDataType type,
      boolean distinct,
      List<RexNode> operands) {
    RexBuilder rex = builder.getRexBuilder();
    boolean counted =
        unit == Unit.GROUPS && (first.getOffset() != null || last.getOffset() != null);
    List<RexFieldCollation> marks =
        counted
            ? List.of(new RexFieldCollation(rex.makeCall(InternalOperators.GROUPS), Set.of()))
            : List.of();
    return rex.makeOver(
        type,
        function,
        operands,
        partition,
        ImmutableList.copyOf(RelNodes.concat(order, marks)),
        first,
        last,
        exclusion,
        unit == Unit.ROWS || counted,
        /* allowPartial= */ true,
        /* nullWhenCountZero= */ false,
        distinct,
        /* ignoreNulls= */ false);
  }

  /** Builds a call of a counting or ranking function, which is never NULL. */
  RexNode count(RelBuilder builder, SqlAggFunction function, RexNode... operands) {
    return apply(
        builder,
        function,
        builder.getTypeFactory().createSqlType(SqlTypeName.BIGINT),
        false,
        List.of(operands));
  }

  /** Builds a call whose result has the type of its first operand and is nullable. */
  RexNode value(RelBuilder builder, SqlAggFunction function, RexNode... operands) {
    return apply(
        builder,
        function,
        builder.getTypeFactory().createTypeWithNullability(operands[0].getType(), true),
        false,
        List.of(operands));
  }

  private static boolean marksGroups(RexFieldCollation key) {
    return RexUtil.isCallTo(key.left, InternalOperators.GROUPS);
  }
}
