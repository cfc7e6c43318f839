package dev.duroc.latin.lower;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import dev.duroc.algebra.CoGroup;
import dev.duroc.algebra.GroupKeySort;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.algebra.PlanFactories;
import dev.duroc.builtin.HadoopHashPartitioner;
import dev.duroc.builtin.InternalFunctions;
import dev.duroc.builtin.type.PigType;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.plan.BoundRelation;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;

/**
 * Partitions a stored relation into one part file per reducer that Pig would use. Sorted rows are
 * split into equal ranges; other rows are partitioned by the key of the last GROUP, JOIN or
 * DISTINCT.
 */
public final class OutputPartitionLowering {
  private final BoundRelation reducer;
  private final int count;
  private final RelBuilder builder;
  private final ExpressionLowering expressions;

  private OutputPartitionLowering(BoundRelation reducer, int count, RelOptCluster cluster) {
    this.reducer = reducer;
    this.count = count;
    this.builder = PlanFactories.newBuilder(cluster);
    this.expressions = new ExpressionLowering(cluster.getRexBuilder(), expression -> null);
  }

  /** The number of part files for a stored relation, given {@code default_parallel}. */
  public static int count(BoundRelation stored, int defaultParallel) {
    BoundRelation reducer = stored.reducer();
    if (reducer == null || reducer.node() instanceof BoundOperator.Limit || isGroupAll(reducer)) {
      return 1;
    }
    return Math.max(1, requireNonNullElse(reducer.parallelClause().count(), defaultParallel));
  }

  /**
   * Appends each row's part number to a relation's plan as the last column, with the rows sorted by
   * it.
   */
  public static RelNode appendPartNumber(BoundRelation stored, RelNode plan, int count) {
    OutputPartitionLowering lowering =
        new OutputPartitionLowering(requireNonNull(stored.reducer()), count, plan.getCluster());
    if (!lowering.keepsKeys(stored)) {
      return lowering.byPosition(plan);
    }
    return lowering
        .builder
        .push(lowering.byKey(plan))
        .sort(plan.getRowType().getFieldCount())
        .build();
  }

  private static boolean isGroupAll(BoundRelation reducer) {
    return reducer.node() instanceof BoundOperator.Group group
        && group.inputs().get(0).keys().stream()
            .allMatch(key -> key instanceof BoundExpression.Constant);
  }

  /** Whether the reducer has a key, and each stored row derives from a single row with that key. */
  private boolean keepsKeys(BoundRelation relation) {
    BoundOperator node = relation.node();
    if (relation != reducer) {
      return (node instanceof BoundOperator.Generate || node instanceof BoundOperator.Filter)
          && keepsKeys(node.sources().get(0));
    }
    return node instanceof BoundOperator.Group
        || node instanceof BoundOperator.Distinct
        || (node instanceof BoundOperator.Join join && !join.inputs().get(0).keys().isEmpty());
  }

  private RelNode byPosition(RelNode plan) {
    if (reducer.parallelClause().partitioner() != null) {
      throw Diagnostic.unsupported(
              "PARTITION BY on this operator, or with a STREAM or a map-side JOIN after it")
          .at(reducer.span())
          .toException();
    }
    int width = plan.getRowType().getFieldCount();
    builder
        .push(plan)
        .projectPlus(
            RankLowering.over(SqlStdOperatorTable.ROW_NUMBER, List.of(), plan.getCluster()));
    builder.push(plan).aggregate(builder.groupKey(), builder.count());
    builder.join(JoinRelType.LEFT, builder.literal(true));
    List<RexNode> operands =
        List.of(builder.field(width), builder.field(width + 1), builder.literal(count));
    return withPart(
        builder.fields().subList(0, width),
        expressions.apply(HadoopHashPartitioner.BY_POSITION, PigType.INT, operands));
  }

  /**
   * Rebuilds the plan from the reducer's node upwards, carrying the part number as the last column.
   */
  private RelNode byKey(RelNode node) {
    if (node instanceof GroupKeySort order) {
      return withPartOfKey(builder.push(node).fields().subList(0, order.keyCount()));
    } else if (node instanceof CoGroup group) {
      return withPartOfKey(builder.push(node).fields().subList(0, group.keyCount()));
    } else if (node instanceof Join join && !join.getCondition().isAlwaysTrue()) {
      // In an outer join, either key may be null padding.
      List<RexNode> keys = new ArrayList<>();
      for (RexNode equality : RelOptUtil.conjunctions(join.getCondition())) {
        List<RexNode> sides = ((RexCall) equality).getOperands();
        keys.add(
            builder
                .getRexBuilder()
                .makeCall(sides.get(0).getType(), SqlStdOperatorTable.COALESCE, sides));
      }
      builder.push(node);
      return withPartOfKey(keys);
    }
    int part = node.getInput(0).getRowType().getFieldCount();
    List<RelNode> inputs = new ArrayList<>(node.getInputs());
    inputs.set(0, byKey(node.getInput(0)));
    if (node instanceof Project project) {
      return withPart(project.getProjects(), builder.push(inputs.get(0)).field(part));
    }
    // A filter, a FLATTEN or a join to a scalar relation, whose added columns follow the part
    // number.
    List<RexNode> columns =
        new ArrayList<>(builder.push(node.copy(node.getTraitSet(), inputs)).fields());
    RexNode moved = columns.remove(part);
    return withPart(columns, moved);
  }

  private RelNode withPartOfKey(List<RexNode> keys) {
    boolean isTuple =
        keys.size() > 1
            || (reducer.node() instanceof BoundOperator.Distinct && reducer.schema() != null);
    RexNode key =
        isTuple ? expressions.apply(InternalFunctions.TUPLE, PigType.TUPLE, keys) : keys.get(0);
    JavaMethodOperator partitioner =
        requireNonNullElse(reducer.parallelClause().partitioner(), HadoopHashPartitioner.BY_HASH);
    return withPart(
        builder.fields(),
        expressions.apply(partitioner, PigType.INT, List.of(key, builder.literal(count))));
  }

  private RelNode withPart(List<RexNode> columns, RexNode part) {
    return builder.project(Iterables.concat(columns, List.of(part))).build();
  }
}
