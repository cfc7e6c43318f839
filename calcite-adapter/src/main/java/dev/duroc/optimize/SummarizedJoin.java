package dev.duroc.optimize;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.ReturnTypes;

/**
 * A join whose consumer allows it to replace any of the rows of one side that match the same row of
 * the other side with one summary row. That is the first of them in {@link #order}, with the fields
 * in {@link #aggregates} aggregated. Executing it as a plain join is always right.
 */
public final class SummarizedJoin extends Join {
  /** Evaluates its operands, and returns whether they raised no error. */
  public static final SqlOperator SUCCEEDS =
      new SqlFunction(
          "SUCCEEDS",
          SqlKind.OTHER_FUNCTION,
          ReturnTypes.BOOLEAN_NOT_NULL,
          null,
          null,
          SqlFunctionCategory.SYSTEM);

  private final int side;
  private final ImmutableList<RelFieldCollation> order;
  private final ImmutableMap<Integer, SqlAggFunction> aggregates;

  SummarizedJoin(
      RelNode left,
      RelNode right,
      RexNode condition,
      JoinRelType type,
      int side,
      List<RelFieldCollation> order,
      Map<Integer, SqlAggFunction> aggregates) {
    super(
        left.getCluster(),
        left.getCluster().traitSetOf(Convention.NONE),
        List.of(),
        left,
        right,
        condition,
        Set.of(),
        type);
    this.side = side;
    this.order = ImmutableList.copyOf(order);
    this.aggregates = ImmutableMap.copyOf(aggregates);
  }

  /** The input whose rows may be summarised, and whose fields the other properties refer to. */
  public int side() {
    return side;
  }

  public ImmutableList<RelFieldCollation> order() {
    return order;
  }

  public ImmutableMap<Integer, SqlAggFunction> aggregates() {
    return aggregates;
  }

  @Override
  public Join copy(
      RelTraitSet traits,
      RexNode newCondition,
      RelNode newLeft,
      RelNode newRight,
      JoinRelType type,
      boolean semiJoinDone) {
    return new SummarizedJoin(newLeft, newRight, newCondition, type, side, order, aggregates);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer)
        .item("side", side)
        .item("order", order)
        .item("aggregates", aggregates);
  }
}
