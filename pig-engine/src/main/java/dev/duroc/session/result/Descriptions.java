package dev.duroc.session.result;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** The result of DESCRIBE, for all but an alias. */
public final class Descriptions {
  private Descriptions() {}

  public static Table describe(List<Column> columns, RelDataTypeFactory types) {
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
    return Table.of(heading, rows);
  }
}
