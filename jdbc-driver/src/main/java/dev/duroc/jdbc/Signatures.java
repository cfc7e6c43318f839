package dev.duroc.jdbc;

import dev.duroc.session.Column;
import java.sql.ResultSetMetaData;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.rel.type.RelDataType;

/** Describes columns and parameters to Avatica. */
final class Signatures {
  /** Tools size their grids by the display size, so text of no set length claims this much. */
  private static final int WIDEST_DISPLAY = 255;

  private Signatures() {}

  static Meta.Signature of(String sql, List<Column> columns, List<Column> arguments) {
    return new Meta.Signature(
        IntStream.range(0, columns.size()).mapToObj(i -> column(i, columns.get(i))).toList(),
        sql,
        arguments.stream().map(Signatures::parameter).toList(),
        Map.of(),
        Meta.CursorFactory.LIST,
        columns.isEmpty() ? Meta.StatementType.OTHER_DDL : Meta.StatementType.SELECT);
  }

  /** The signature of a command's output, which is one column with a row for each line. */
  static Meta.Signature ofText(String sql, String title) {
    ColumnMetaData line = column(0, title, JdbcType.VARCHAR, Integer.MAX_VALUE, 0, false);
    return new Meta.Signature(
        List.of(line),
        sql,
        List.of(),
        Map.of(),
        Meta.CursorFactory.LIST,
        Meta.StatementType.SELECT);
  }

  /**
   * The signature to build accessors from. They would force every decimal to its column's scale,
   * though each has its own, and they take the digits of a second from the precision.
   */
  static Meta.Signature forAccessors(Meta.Signature signature) {
    List<ColumnMetaData> columns =
        signature.columns.stream()
            .map(
                column ->
                    switch (column.type.id) {
                      case Types.DECIMAL, Types.TIME, Types.TIMESTAMP ->
                          column(
                              column.ordinal,
                              column.label,
                              JdbcType.valueOf(column.type.name),
                              3,
                              0,
                              true);
                      default -> column;
                    })
            .toList();
    return new Meta.Signature(
        columns,
        signature.sql,
        signature.parameters,
        signature.internalParameters,
        signature.cursorFactory,
        signature.statementType);
  }

  private static ColumnMetaData column(int ordinal, Column column) {
    RelDataType type = column.type();
    JdbcType jdbc = JdbcType.of(type);
    return column(
        ordinal,
        column.name(),
        jdbc,
        jdbc.precisionOf(column),
        jdbc.scaleOf(column),
        type.isNullable());
  }

  private static ColumnMetaData column(
      int ordinal, String name, JdbcType type, int precision, int scale, boolean nullable) {
    ColumnMetaData.ScalarType scalar = ColumnMetaData.scalar(type.id, type.name(), type.rep);
    return new ColumnMetaData(
        ordinal,
        /* autoIncrement= */ false,
        /* caseSensitive= */ type == JdbcType.VARCHAR,
        /* searchable= */ true,
        /* currency= */ false,
        nullable ? ResultSetMetaData.columnNullable : ResultSetMetaData.columnNoNulls,
        /* signed= */ type.isNumeric(),
        /* displaySize= */ Math.min(precision > 0 ? precision : type.maxPrecision, WIDEST_DISPLAY)
            + (type.isNumeric() ? 2 : 0),
        /* label= */ name,
        /* columnName= */ name,
        /* schemaName= */ "",
        precision,
        scale,
        /* tableName= */ "",
        /* catalogName= */ "",
        scalar,
        /* readOnly= */ true,
        /* writable= */ false,
        /* definitelyWritable= */ false,
        scalar.columnClassName());
  }

  private static AvaticaParameter parameter(Column argument) {
    ColumnMetaData column = column(0, argument);
    return new AvaticaParameter(
        column.signed,
        column.precision,
        column.scale,
        column.type.id,
        column.type.name,
        column.columnClassName,
        argument.name());
  }
}
