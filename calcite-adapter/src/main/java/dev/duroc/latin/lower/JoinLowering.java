package dev.duroc.latin.lower;

import dev.duroc.builtin.InternalFunctions;
import dev.duroc.builtin.type.PigType;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.plan.BoundRelation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Lowers JOIN and CROSS to a chain of binary joins, each on the keys of the first input. */
record JoinLowering(RelationLowering lowering, BoundRelation relation, BoundOperator.Join join) {
  /** The plan of one join input: the columns of its row, followed by any computed keys. */
  private record Side(RelNode plan, int width, List<Integer> keys) {}

  RelNode lower() {
    List<Side> sides = join.inputs().stream().map(this::side).toList();
    RelNode plan = sides.get(0).plan;
    RexBuilder rex = plan.getCluster().getRexBuilder();
    List<Integer> offsets = new ArrayList<>(List.of(0));
    for (Side side : sides.subList(1, sides.size())) {
      int offset = plan.getRowType().getFieldCount();
      List<RexNode> equalities = new ArrayList<>();
      for (int i = 0; i < side.keys.size(); i++) {
        RexNode left = rex.makeInputRef(plan, sides.get(0).keys.get(i));
        RexNode right = RexUtil.shift(rex.makeInputRef(side.plan, side.keys.get(i)), offset);
        equalities.add(rex.makeCall(SqlStdOperatorTable.EQUALS, left, right));
      }
      plan =
          LogicalJoin.create(
              plan,
              side.plan,
              List.of(),
              RexUtil.composeConjunction(rex, equalities),
              Set.of(),
              join.type());
      offsets.add(offset);
    }
    ExpressionLowering expressions = new ExpressionLowering(rex, expression -> null);
    List<RexNode> all = LoweredRelation.columns(plan);
    List<RexNode> output = new ArrayList<>();
    for (int i = 0; i < sides.size(); i++) {
      List<RexNode> sideColumns = all.subList(offsets.get(i), offsets.get(i) + sides.get(i).width);
      output.addAll(
          relation.schema() != null
              ? sideColumns
              : List.of(expressions.row(join.inputs().get(i).input().row().type(), sideColumns)));
    }
    return LoweredRelation.project(
        plan,
        relation.schema() != null
            ? output
            : List.of(expressions.apply(InternalFunctions.CONCAT, PigType.TUPLE, output)),
        PigRelTypes.names(relation.schema()));
  }

  private Side side(BoundOperator.Keyed keyed) {
    LoweredRelation relation = lowering.lowerInput(keyed.input(), keyed.keys());
    List<RexNode> columns = new ArrayList<>(relation.expressions().columns(keyed.input().row()));
    int width = columns.size();
    List<Integer> keys =
        relation.expressions().lower(keyed.keys()).stream()
            .map(key -> AggregateBuilder.indexOrAdd(columns, key))
            .toList();
    return new Side(LoweredRelation.project(relation.plan(), columns, null), width, keys);
  }
}
