package dev.duroc.algebra;

import com.google.common.collect.ImmutableList;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Builds single plan nodes from expressions over their inputs, without simplifying them. */
public final class RelNodes {
  private RelNodes() {}

  public static int width(RelNode plan) {
    return plan.getRowType().getFieldCount();
  }

  public static List<RexNode> fields(RelNode plan) {
    return List.copyOf(plan.getCluster().getRexBuilder().identityProjects(plan.getRowType()));
  }

  public static RexNode lastField(RelNode plan) {
    return RexInputRef.of(width(plan) - 1, plan.getRowType());
  }

  public static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    return ImmutableList.<T>builder().addAll(first).addAll(second).build();
  }

  public static RelNode project(RelNode input, List<RexNode> fields) {
    return LogicalProject.create(input, List.of(), fields, (List<String>) null, Set.of());
  }

  public static RelNode filter(RelNode input, List<RexNode> conditions) {
    RexNode all = RexUtil.composeConjunction(input.getCluster().getRexBuilder(), conditions);
    return all.isAlwaysTrue() ? input : PlanFactories.filter(input, all, Set.of());
  }

  public static RelNode join(
      RelNode left, RelNode right, JoinRelType type, List<RexNode> conditions) {
    RexNode all = RexUtil.composeConjunction(left.getCluster().getRexBuilder(), conditions);
    return LogicalJoin.create(left, right, List.of(), all, Set.of(), type);
  }

  public static RelNode limit(int count, RelNode plan) {
    RexNode limit = plan.getCluster().getRexBuilder().makeExactLiteral(BigDecimal.valueOf(count));
    return LogicalSort.create(plan, RelCollations.EMPTY, null, limit);
  }

  /** Projects the leading fields of a plan to the names and types of {@code rowType}. */
  public static RelNode conform(RelNode plan, RelDataType rowType) {
    return plan.getRowType().equals(rowType) ? plan : project(plan, fields(plan), rowType);
  }

  /** Creates a projection with exactly the names and types of {@code rowType}. */
  public static RelNode project(RelNode input, List<RexNode> fields, RelDataType rowType) {
    RexBuilder rex = input.getCluster().getRexBuilder();
    List<RexNode> typed = new ArrayList<>();
    for (RelDataTypeField field : rowType.getFieldList()) {
      RexNode value = fields.get(field.getIndex());
      typed.add(
          value.getType().equals(field.getType())
              ? value
              : rex.makeAbstractCast(field.getType(), value, false));
    }
    return LogicalProject.create(input, List.of(), typed, rowType, Set.of());
  }

  /** Returns an expression that yields the value if the condition is true, and null otherwise. */
  public static RexNode nullUnless(RexNode condition, RexNode value, RexBuilder rex) {
    if (condition.isAlwaysTrue()) {
      return value;
    }
    RexNode nullLiteral = rex.makeNullLiteral(value.getType());
    return rex.makeCall(
        nullLiteral.getType(), SqlStdOperatorTable.CASE, List.of(condition, value, nullLiteral));
  }

  /**
   * Replaces each input reference in the expressions with the corresponding element of {@code
   * fields}.
   */
  public static List<RexNode> substitute(
      List<RexNode> expressions, List<RexNode> fields, RexBuilder rex) {
    return new RexShuttle() {
      @Override
      public RexNode visitInputRef(RexInputRef field) {
        return fields.get(field.getIndex());
      }

      @Override
      public RexNode visitFieldAccess(RexFieldAccess access) {
        return rex.makeFieldAccess(
            access.getReferenceExpr().accept(this), access.getField().getIndex());
      }
    }.visitList(expressions);
  }

  /** Creates an aggregate call, whose type is inferred. {@code filter} is a field, or -1. */
  public static AggregateCall aggregateCall(
      SqlAggFunction function,
      List<Integer> arguments,
      int filter,
      boolean mayBeEmpty,
      RelNode input,
      @Nullable String name) {
    return AggregateCall.create(
        function,
        false,
        false,
        false,
        List.of(),
        arguments,
        filter,
        null,
        RelCollations.EMPTY,
        mayBeEmpty,
        input,
        null,
        name);
  }
}
