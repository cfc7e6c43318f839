package dev.duroc.translate.pig.plan;

import com.google.common.collect.Lists;
import dev.duroc.algebra.RelNodes;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * A join condition, split into the equalities between the inputs, which Pig can join on, and the
 * residual predicates.
 */
public record EquiJoinCondition(List<Key> keys, List<RexNode> residual) {
  private static final SqlOperator FORCED_KEY = new SqlSpecialOperator("KEY", SqlKind.OTHER);

  /**
   * An equality in which each side is an expression over one input.
   *
   * @param predicate the equality as it appears in the join condition
   */
  public record Key(RexNode left, RexNode right, RexNode predicate) {
    public boolean matchesNulls() {
      return predicate.isA(SqlKind.IS_NOT_DISTINCT_FROM);
    }
  }

  public static EquiJoinCondition of(Join join) {
    return of(RelOptUtil.conjunctions(join.getCondition()), RelNodes.width(join.getLeft()));
  }

  /**
   * Classifies the conjuncts of a condition over two inputs, of which the left has {@code width}
   * columns.
   */
  static EquiJoinCondition of(List<RexNode> conjuncts, int width) {
    List<Key> keys = new ArrayList<>();
    List<RexNode> residual = new ArrayList<>();
    for (RexNode conjunct : conjuncts) {
      RexNode predicate = withoutIsTrue(conjunct);
      key(predicate, width).ifPresentOrElse(keys::add, () -> residual.add(conjunct));
    }
    return new EquiJoinCondition(keys, residual);
  }

  /**
   * An equality that is treated as a join key even if one side is a constant. The left input's side
   * comes first.
   */
  static RexNode equality(RexNode left, RexNode right, RelBuilder builder) {
    return builder
        .getRexBuilder()
        .makeCall(builder.equals(left, right).getType(), FORCED_KEY, List.of(left, right));
  }

  /** Strips IS TRUE, since a filter or a join treats unknown as false anyway. */
  public static RexNode withoutIsTrue(RexNode predicate) {
    return predicate.isA(SqlKind.IS_TRUE)
        ? withoutIsTrue(((RexCall) predicate).getOperands().get(0))
        : predicate;
  }

  private static Optional<Key> key(RexNode predicate, int width) {
    if (predicate instanceof RexCall forced && forced.getOperator().equals(FORCED_KEY)) {
      return Optional.of(
          new Key(
              forced.getOperands().get(0),
              RexUtil.shift(forced.getOperands().get(1), -width),
              predicate));
    }
    if (predicate instanceof RexCall call
        && call.isA(EnumSet.of(SqlKind.EQUALS, SqlKind.IS_NOT_DISTINCT_FROM))
        && RexUtil.isDeterministic(call)) {
      for (List<RexNode> sides : List.of(call.getOperands(), Lists.reverse(call.getOperands()))) {
        ImmutableBitSet left = RelOptUtil.InputFinder.bits(sides.get(0));
        ImmutableBitSet right = RelOptUtil.InputFinder.bits(sides.get(1));
        if (!left.isEmpty() && left.length() <= width && right.nextSetBit(0) >= width) {
          return Optional.of(new Key(sides.get(0), RexUtil.shift(sides.get(1), -width), predicate));
        }
      }
    }
    return Optional.empty();
  }
}
