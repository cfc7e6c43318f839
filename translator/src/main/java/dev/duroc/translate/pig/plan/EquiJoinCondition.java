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
 * The condition of a join, as the equalities between its sides that Pig can join on, and the rest.
 */
public record EquiJoinCondition(List<Key> keys, List<RexNode> rest) {
  private static final SqlOperator MADE_KEY = new SqlSpecialOperator("KEY", SqlKind.OTHER);

  /**
   * An equality, of which each side is an expression over its own input.
   *
   * @param test the equality as the join has it
   */
  public record Key(RexNode left, RexNode right, RexNode test) {
    public boolean matchesNulls() {
      return test.isA(SqlKind.IS_NOT_DISTINCT_FROM);
    }
  }

  public static EquiJoinCondition of(Join join) {
    return of(RelOptUtil.conjunctions(join.getCondition()), RelNodes.width(join.getLeft()));
  }

  /** Sorts out tests over two inputs, of which the left has this many columns. */
  static EquiJoinCondition of(List<RexNode> tests, int width) {
    List<Key> keys = new ArrayList<>();
    List<RexNode> rest = new ArrayList<>();
    for (RexNode written : tests) {
      RexNode test = withoutIsTrue(written);
      key(test, width).ifPresentOrElse(keys::add, () -> rest.add(written));
    }
    return new EquiJoinCondition(keys, rest);
  }

  /** An equality that is a key even if a side is a constant. The sides are given left first. */
  static RexNode equality(RexNode left, RexNode right, RelBuilder builder) {
    return builder
        .getRexBuilder()
        .makeCall(builder.equals(left, right).getType(), MADE_KEY, List.of(left, right));
  }

  /** To a filter or a join, unknown is as good as false. */
  public static RexNode withoutIsTrue(RexNode test) {
    return test.isA(SqlKind.IS_TRUE) ? withoutIsTrue(((RexCall) test).getOperands().get(0)) : test;
  }

  private static Optional<Key> key(RexNode test, int width) {
    if (test instanceof RexCall made && made.getOperator().equals(MADE_KEY)) {
      return Optional.of(
          new Key(
              made.getOperands().get(0), RexUtil.shift(made.getOperands().get(1), -width), test));
    }
    if (test instanceof RexCall call
        && call.isA(EnumSet.of(SqlKind.EQUALS, SqlKind.IS_NOT_DISTINCT_FROM))
        && RexUtil.isDeterministic(call)) {
      for (List<RexNode> sides : List.of(call.getOperands(), Lists.reverse(call.getOperands()))) {
        ImmutableBitSet left = RelOptUtil.InputFinder.bits(sides.get(0));
        ImmutableBitSet right = RelOptUtil.InputFinder.bits(sides.get(1));
        if (!left.isEmpty() && left.length() <= width && right.nextSetBit(0) >= width) {
          return Optional.of(new Key(sides.get(0), RexUtil.shift(sides.get(1), -width), test));
        }
      }
    }
    return Optional.empty();
  }
}
