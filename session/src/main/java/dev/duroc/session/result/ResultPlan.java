package dev.duroc.session.result;

import dev.duroc.latin.AliasPlan;
import dev.duroc.sql.PlannedQuery;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;

/** A plan whose rows are returned to the user, with their origin and signature. */
public record ResultPlan(RelNode plan, RowsResult.Origin origin, StatementSignature signature) {
  public static ResultPlan of(PlannedQuery query) {
    return of(query.resultPlan(), query.columnNames(), query.parameterTypes());
  }

  public static ResultPlan of(RelNode plan, List<String> names, List<RelDataType> parameterTypes) {
    List<RelDataType> types = RelOptUtil.getFieldTypeList(plan.getRowType());
    List<ResultColumn> arguments =
        parameterTypes.stream().map(type -> new ResultColumn("?", type)).toList();
    return new ResultPlan(
        plan,
        RowsResult.Origin.QUERY,
        new StatementSignature(ResultColumn.zip(names, types), arguments));
  }

  public static ResultPlan of(AliasPlan relation) {
    return new ResultPlan(
        relation.plan(),
        relation.hasSchema() ? RowsResult.Origin.DUMP : RowsResult.Origin.SCHEMALESS_DUMP,
        new StatementSignature(ResultColumn.of(relation.plan().getRowType()), List.of()));
  }
}
