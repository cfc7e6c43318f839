package dev.duroc.latin.lower;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.builtin.Shapes;
import dev.duroc.builtin.type.PigType;
import dev.duroc.latin.plan.Node;
import dev.duroc.latin.plan.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Lowers RANK to SQL's window functions, which leave the rows in the order of their ranks. */
final class Ranking {
  private Ranking() {}

  static RelNode lower(Relation relation, Node.Rank rank, Lowering lowering) {
    Frame frame = lowering.frame(rank.input(), Lists.transform(rank.keys(), Node.Key::value));
    Terms terms = frame.terms();
    List<RexFieldCollation> keys = new ArrayList<>();
    for (Node.Key key : rank.keys()) {
      Set<SqlKind> direction =
          key.descending()
              ? Set.of(SqlKind.DESCENDING, SqlKind.NULLS_LAST)
              : Set.of(SqlKind.NULLS_FIRST);
      keys.add(new RexFieldCollation(terms.lower(key.value()), direction));
    }
    SqlAggFunction function =
        keys.isEmpty()
            ? SqlStdOperatorTable.ROW_NUMBER
            : rank.dense() ? SqlStdOperatorTable.DENSE_RANK : SqlStdOperatorTable.RANK;
    RexNode number = over(function, keys, frame.plan().getCluster());
    List<RexNode> columns = new ArrayList<>(terms.columns(rank.input().row()));
    if (relation.schema() == null) {
      RexNode first = terms.apply(Shapes.TUPLE, PigType.TUPLE, List.of(number));
      columns.set(0, terms.apply(Shapes.CONCAT, PigType.TUPLE, List.of(first, columns.get(0))));
    } else {
      columns.add(0, number);
    }
    return Frame.project(frame.plan(), columns, RelTypes.names(relation.schema()));
  }

  /** A long that numbers all the rows, in the order of {@code keys}. */
  static RexNode over(
      SqlAggFunction function, List<RexFieldCollation> keys, RelOptCluster cluster) {
    return cluster
        .getRexBuilder()
        .makeOver(
            new RelTypes(cluster.getTypeFactory()).of(PigType.LONG),
            function,
            List.of(),
            List.of(),
            ImmutableList.copyOf(keys),
            RexWindowBounds.UNBOUNDED_PRECEDING,
            RexWindowBounds.CURRENT_ROW,
            /* rows= */ keys.isEmpty(),
            /* allowPartial= */ true,
            /* nullWhenCountZero= */ false,
            /* distinct= */ false,
            /* ignoreNulls= */ false);
  }
}
