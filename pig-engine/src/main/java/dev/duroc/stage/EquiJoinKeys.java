package dev.duroc.stage;

import com.google.common.collect.Lists;
import dev.duroc.codegen.BooleanExpressions;
import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.ComparisonGenerator;
import dev.duroc.codegen.ExpressionCompiler;
import dev.duroc.codegen.GeneratedValue;
import dev.duroc.stage.pipeline.KeyGenerator;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A join's condition, as equalities between its sides and the rest.
 *
 * @param rest what must also hold, over the fields of both sides
 */
record EquiJoinKeys(List<Key> keys, RexNode rest) {
  /**
   * Two expressions that must be equal, each over the fields of its own side.
   *
   * @param nullsMatch whether null equals null, as in IS NOT DISTINCT FROM
   */
  record Key(List<RexNode> sides, boolean nullsMatch) {}

  static EquiJoinKeys of(Join join) {
    RexBuilder builder = join.getCluster().getRexBuilder();
    int leftWidth = join.getLeft().getRowType().getFieldCount();
    List<Key> keys = new ArrayList<>();
    List<RexNode> rest = new ArrayList<>();
    for (RexNode test :
        RelOptUtil.conjunctions(RexUtil.pullFactors(builder, join.getCondition()))) {
      // A mark join must tell a test that is null from one that is false, which a hash table
      // cannot.
      boolean hashable =
          join.getJoinType() != JoinRelType.LEFT_MARK || !test.getType().isNullable();
      RexNode plain = test.isA(SqlKind.IS_TRUE) ? ((RexCall) test).getOperands().get(0) : test;
      Key key = hashable && plain instanceof RexCall call ? key(call, leftWidth, builder) : null;
      if (key == null) {
        rest.add(test);
      } else {
        keys.add(key);
      }
    }
    return new EquiJoinKeys(keys, RexUtil.composeConjunction(builder, rest));
  }

  private static @Nullable Key key(RexCall test, int leftWidth, RexBuilder builder) {
    RexCall call = RelOptUtil.collapseExpandedIsNotDistinctFromExpr(test, builder);
    if (!call.isA(SqlKind.EQUALS) && !call.isA(SqlKind.IS_NOT_DISTINCT_FROM)) {
      return null;
    }
    for (List<RexNode> sides : List.of(call.getOperands(), Lists.reverse(call.getOperands()))) {
      ImmutableBitSet left = RelOptUtil.InputFinder.bits(sides.get(0));
      ImmutableBitSet right = RelOptUtil.InputFinder.bits(sides.get(1));
      if (!left.isEmpty() && left.length() <= leftWidth && right.nextSetBit(0) >= leftWidth) {
        return new Key(
            List.of(sides.get(0), RexUtil.shift(sides.get(1), -leftWidth)),
            !call.isA(SqlKind.EQUALS));
      }
    }
    return null;
  }

  /** The fields of one side that are its keys, or none unless each key is a field. */
  List<Integer> fields(int side) {
    List<RexNode> parts = Lists.transform(keys, key -> key.sides().get(side));
    return parts.stream().allMatch(RexInputRef.class::isInstance)
        ? parts.stream().map(part -> ((RexInputRef) part).getIndex()).toList()
        : List.of();
  }

  /** Writes the key of a row of one side, and returns whether it could match any other. */
  Expression write(int side, ExpressionCompiler compiler, Expression writer, CodeBlock block) {
    List<GeneratedValue> values =
        compiler.compileAll(Lists.transform(keys, key -> key.sides().get(side)), block);
    write(values, writer, block);
    return BooleanExpressions.not(
        BooleanExpressions.anyNull(
            IntStream.range(0, keys.size())
                .filter(i -> !keys.get(i).nullsMatch())
                .mapToObj(values::get)
                .toList()));
  }

  void write(List<GeneratedValue> values, Expression writer, CodeBlock block) {
    for (int i = 0; i < keys.size(); i++) {
      List<RexNode> sides = keys.get(i).sides();
      KeyGenerator.writeHashed(
          values.get(i),
          ComparisonGenerator.common(sides.get(0).getType(), sides.get(1).getType()),
          writer,
          block);
    }
  }
}
