package dev.duroc.session.result;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** The result of DESCRIBE for anything but an alias. */
public final class DescribeResult {
  private DescribeResult() {}

  public static RowsResult describe(List<ResultColumn> columns, RelDataTypeFactory types) {
    RelDataType text = types.createSqlType(SqlTypeName.VARCHAR);
    List<ResultColumn> heading =
        List.of(
            new ResultColumn("column", text),
            new ResultColumn("type", text),
            new ResultColumn("nullable", types.createSqlType(SqlTypeName.BOOLEAN)));
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (ResultColumn column : columns) {
      rows.add(new Object[] {column.name(), column.typeName(), column.type().isNullable()});
    }
    return RowsResult.of(heading, rows);
  }
}
