package dev.duroc.session;

import dev.duroc.optimize.Optimizer;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** The results of EXPLAIN, and of DESCRIBE for all but an alias. */
final class Descriptions {
  private Descriptions() {}

  /** The plan as the engine would run it, from its last step down to its files. */
  static Text explain(RelNode plan) {
    RelNode optimized = Optimizer.optimize(List.of(plan)).get(0);
    return Text.of("plan", RelOptUtil.toString(optimized).lines().toList());
  }

  static Table describe(List<Column> columns, RelDataTypeFactory types) {
    RelDataType text = types.createSqlType(SqlTypeName.VARCHAR);
    List<Column> heading =
        List.of(
            new Column("column", text),
            new Column("type", text),
            new Column("nullable", types.createSqlType(SqlTypeName.BOOLEAN)));
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (Column column : columns) {
      rows.add(new Object[] {column.name(), column.typeName(), column.type().isNullable()});
    }
    return new Table(Table.Origin.QUERY, heading, rows.iterator(), new Cancellation(), () -> {});
  }
}
