package dev.duroc.latin.lower;

import dev.duroc.builtin.Shapes;
import dev.duroc.builtin.type.PigType;
import dev.duroc.latin.plan.Node;
import dev.duroc.latin.plan.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Lowers JOIN and CROSS to a chain of joins, each to the keys of the first input. */
record Joins(Lowering lowering, Relation relation, Node.Join join) {
  /** An input's plan, which has the columns of its row and then any keys that are worked out. */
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
    Terms terms = new Terms(rex, term -> null);
    List<RexNode> all = Frame.columns(plan);
    List<RexNode> output = new ArrayList<>();
    for (int i = 0; i < sides.size(); i++) {
      List<RexNode> own = all.subList(offsets.get(i), offsets.get(i) + sides.get(i).width);
      output.addAll(
          relation.schema() != null
              ? own
              : List.of(terms.row(join.inputs().get(i).input().row().type(), own)));
    }
    return Frame.project(
        plan,
        relation.schema() != null
            ? output
            : List.of(terms.apply(Shapes.CONCAT, PigType.TUPLE, output)),
        RelTypes.names(relation.schema()));
  }

  private Side side(Node.Keyed keyed) {
    Frame frame = lowering.frame(keyed.input(), keyed.keys());
    List<RexNode> columns = new ArrayList<>(frame.terms().columns(keyed.input().row()));
    int width = columns.size();
    List<Integer> keys =
        frame.terms().lower(keyed.keys()).stream()
            .map(key -> Aggregator.positionIn(columns, key))
            .toList();
    return new Side(Frame.project(frame.plan(), columns, null), width, keys);
  }
}
