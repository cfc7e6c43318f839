package dev.duroc.latin.lower;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.builtin.InternalFunctions;
import dev.duroc.builtin.type.PigType;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.plan.BoundRelation;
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

/** Lowers RANK to SQL window functions, which leave the rows in rank order. */
final class RankLowering {
  private RankLowering() {}

  static RelNode lower(BoundRelation relation, BoundOperator.Rank rank, RelationLowering lowering) {
    LoweredRelation input =
        lowering.lowerInput(rank.input(), Lists.transform(rank.keys(), BoundOperator.Key::value));
    ExpressionLowering expressions = input.expressions();
    List<RexFieldCollation> keys = new ArrayList<>();
    for (BoundOperator.Key key : rank.keys()) {
      Set<SqlKind> direction =
          key.descending()
              ? Set.of(SqlKind.DESCENDING, SqlKind.NULLS_LAST)
              : Set.of(SqlKind.NULLS_FIRST);
      keys.add(new RexFieldCollation(expressions.lower(key.value()), direction));
    }
    SqlAggFunction function =
        keys.isEmpty()
            ? SqlStdOperatorTable.ROW_NUMBER
            : rank.dense() ? SqlStdOperatorTable.DENSE_RANK : SqlStdOperatorTable.RANK;
    RexNode number = over(function, keys, input.plan().getCluster());
    List<RexNode> columns = new ArrayList<>(expressions.columns(rank.input().row()));
    if (relation.schema() == null) {
      RexNode first = expressions.apply(InternalFunctions.TUPLE, PigType.TUPLE, List.of(number));
      columns.set(
          0,
          expressions.apply(
              InternalFunctions.CONCAT, PigType.TUPLE, List.of(first, columns.get(0))));
    } else {
      columns.add(0, number);
    }
    return LoweredRelation.project(input.plan(), columns, PigRelTypes.names(relation.schema()));
  }

  /** Builds a window call that numbers all rows, as longs, in the order of {@code keys}. */
  static RexNode over(
      SqlAggFunction function, List<RexFieldCollation> keys, RelOptCluster cluster) {
    return cluster
        .getRexBuilder()
        .makeOver(
            new PigRelTypes(cluster.getTypeFactory()).of(PigType.LONG),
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
