package dev.duroc.stage;

import com.google.common.collect.Lists;
import dev.duroc.algebra.PhysicalType;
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
 * A join condition, split into equi-join keys and a residual predicate.
 *
 * @param residual the residual predicate, over the fields of both sides
 */
record EquiJoinKeys(List<Key> keys, RexNode residual) {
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
    List<RexNode> residuals = new ArrayList<>();
    for (RexNode predicate :
        RelOptUtil.conjunctions(RexUtil.pullFactors(builder, join.getCondition()))) {
      // A mark join must distinguish a null predicate from a false one, which a hash lookup cannot.
      boolean hashable =
          join.getJoinType() != JoinRelType.LEFT_MARK || !predicate.getType().isNullable();
      RexNode plain =
          predicate.isA(SqlKind.IS_TRUE) ? ((RexCall) predicate).getOperands().get(0) : predicate;
      Key key = hashable && plain instanceof RexCall call ? key(call, leftWidth, builder) : null;
      if (key == null) {
        residuals.add(predicate);
      } else {
        keys.add(key);
      }
    }
    return new EquiJoinKeys(keys, RexUtil.composeConjunction(builder, residuals));
  }

  private static @Nullable Key key(RexCall predicate, int leftWidth, RexBuilder builder) {
    RexCall call = RelOptUtil.collapseExpandedIsNotDistinctFromExpr(predicate, builder);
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

  /** Returns the key fields of one side, or an empty list unless every key is a field reference. */
  List<Integer> fields(int side) {
    List<RexNode> parts = Lists.transform(keys, key -> key.sides().get(side));
    return parts.stream().allMatch(RexInputRef.class::isInstance)
        ? parts.stream().map(part -> ((RexInputRef) part).getIndex()).toList()
        : List.of();
  }

  /**
   * Generates code that writes the key of a row of one side. Returns the condition that the key has
   * no null that prevents a match.
   */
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
          ComparisonGenerator.commonType(sides.get(0).getType(), sides.get(1).getType()),
          writer,
          block);
    }
  }

  /** The types of the first keys, as far as they are integers that null does not match. */
  List<PhysicalType> leadingIntegers() {
    return keys.stream()
        .takeWhile(key -> !key.nullsMatch())
        .map(
            key ->
                ComparisonGenerator.commonType(
                    key.sides().get(0).getType(), key.sides().get(1).getType()))
        .takeWhile(type -> type == PhysicalType.INT || type == PhysicalType.LONG)
        .toList();
  }
}
