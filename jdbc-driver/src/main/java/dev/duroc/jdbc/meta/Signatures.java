package dev.duroc.jdbc.meta;

import dev.duroc.session.result.ResultColumn;
import dev.duroc.session.result.StatementSignature;
import java.sql.ResultSetMetaData;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.rel.type.RelDataType;

/** Builds Avatica's descriptions of columns and parameters. */
public final class Signatures {
  /**
   * Tools size their grids by the display size, so strings of unlimited length report this size.
   */
  private static final int MAX_DISPLAY_SIZE = 255;

  private Signatures() {}

  static Meta.Signature of(String sql, StatementSignature signature, ClientKind clientKind) {
    List<ResultColumn> columns = signature.columns();
    return of(
        sql,
        IntStream.range(0, columns.size())
            .mapToObj(i -> column(i, columns.get(i), clientKind))
            .toList(),
        signature.arguments().stream().map(argument -> parameter(argument, clientKind)).toList());
  }

  /** The signature of rows that Duroc generates itself, in which any value may be null. */
  public static Meta.Signature of(List<String> names, List<JdbcType> types) {
    List<ColumnMetaData> columns = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      JdbcType type = types.get(i);
      columns.add(column(i, names.get(i), scalar(type), type.maxPrecision, 0, true));
    }
    return of("", columns, List.of());
  }

  static Meta.Signature of(
      String sql, List<ColumnMetaData> columns, List<AvaticaParameter> parameters) {
    return new Meta.Signature(
        columns,
        sql,
        parameters,
        Map.of(),
        Meta.CursorFactory.LIST,
        columns.isEmpty() ? Meta.StatementType.OTHER_DDL : Meta.StatementType.SELECT);
  }

  private static ColumnMetaData column(int ordinal, ResultColumn column, ClientKind clientKind) {
    RelDataType type = column.type();
    JdbcType jdbc = JdbcType.of(type, clientKind);
    int scale = jdbc.scaleOf(column);
    return column(
        ordinal,
        column.name(),
        jdbc == JdbcType.ARRAY
            ? ColumnMetaData.array(
                scalar(JdbcType.of(JdbcType.elementOf(type), clientKind)), jdbc.sqlName(), jdbc.rep)
            : scalar(jdbc),
        clientKind == ClientKind.OTHER && jdbc.hasSeconds() ? scale : jdbc.precisionOf(column),
        scale,
        type.isNullable());
  }

  public static ColumnMetaData.AvaticaType scalar(JdbcType type) {
    return ColumnMetaData.scalar(type.id, type.sqlName(), type.rep);
  }

  private static ColumnMetaData column(
      int ordinal,
      String name,
      ColumnMetaData.AvaticaType described,
      int precision,
      int scale,
      boolean nullable) {
    JdbcType type = JdbcType.of(described);
    int width = type.hasSeconds() ? type.maxPrecision : precision;
    return new ColumnMetaData(
        ordinal,
        /* autoIncrement= */ false,
        /* caseSensitive= */ type == JdbcType.VARCHAR,
        /* searchable= */ true,
        /* currency= */ false,
        nullable ? ResultSetMetaData.columnNullable : ResultSetMetaData.columnNoNulls,
        /* signed= */ type.isNumeric(),
        /* displaySize= */ (width > 0 ? Math.min(width, MAX_DISPLAY_SIZE) : MAX_DISPLAY_SIZE)
            + (type.isNumeric() ? 2 : 0),
        /* label= */ name,
        /* columnName= */ name,
        /* schemaName= */ "",
        precision,
        scale,
        /* tableName= */ "",
        /* catalogName= */ "",
        described,
        /* readOnly= */ true,
        /* writable= */ false,
        /* definitelyWritable= */ false,
        type.javaClass().getName());
  }

  private static AvaticaParameter parameter(ResultColumn argument, ClientKind clientKind) {
    ColumnMetaData column = column(0, argument, clientKind);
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
