package dev.duroc.session.result;

import dev.duroc.latin.Alias;
import dev.duroc.sql.Query;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;

/** A plan whose rows are to be shown. */
public record ResultPlan(RelNode plan, Table.Origin origin, Shape shape) {
  public static ResultPlan of(Query query) {
    return of(query.plan(), query.columnNames(), query.parameterTypes());
  }

  public static ResultPlan of(RelNode plan, List<String> names, List<RelDataType> parameterTypes) {
    List<RelDataType> types = RelOptUtil.getFieldTypeList(plan.getRowType());
    List<Column> arguments = parameterTypes.stream().map(type -> new Column("?", type)).toList();
    return new ResultPlan(plan, Table.Origin.QUERY, new Shape(Column.zip(names, types), arguments));
  }

  public static ResultPlan of(Alias relation) {
    return new ResultPlan(
        relation.plan(),
        relation.hasSchema() ? Table.Origin.DUMP : Table.Origin.SCHEMALESS_DUMP,
        new Shape(Column.of(relation.plan().getRowType()), List.of()));
  }
}
