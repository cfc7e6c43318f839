package dev.duroc.session;

import dev.duroc.latin.Alias;
import dev.duroc.sql.Query;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;

/** A plan whose rows are to be shown. */
record ResultPlan(RelNode plan, Table.Origin origin, Shape shape) {
  static ResultPlan of(Query query) {
    List<RelDataType> types = RelOptUtil.getFieldTypeList(query.plan().getRowType());
    List<Column> arguments = query.parameterTypes().stream().map(t -> new Column("?", t)).toList();
    Shape shape = new Shape(Column.zip(query.columnNames(), types), arguments);
    return new ResultPlan(query.plan(), Table.Origin.QUERY, shape);
  }

  static ResultPlan of(Alias relation) {
    return new ResultPlan(
        relation.plan(),
        relation.hasSchema() ? Table.Origin.DUMP : Table.Origin.SCHEMALESS_DUMP,
        new Shape(Column.of(relation.plan().getRowType()), List.of()));
  }
}
