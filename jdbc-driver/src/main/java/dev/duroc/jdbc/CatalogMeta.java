package dev.duroc.jdbc;

import com.google.common.collect.Lists;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.session.Column;
import dev.duroc.session.Listed;
import dev.duroc.session.Session;
import java.lang.reflect.Field;
import java.sql.DatabaseMetaData;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.MetaImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.runtime.SqlFunctions;
import org.jspecify.annotations.Nullable;

/** The half of {@link DurocMeta} that answers {@link DatabaseMetaData}'s questions about tables. */
abstract class CatalogMeta extends MetaImpl {
  /** The one schema. There are no catalogs. */
  static final String SCHEMA = Session.SCHEMA;

  private static final List<String> TABLE_TYPES = List.of("LOCAL TEMPORARY", "TABLE", "VIEW");

  CatalogMeta(AvaticaConnection connection) {
    super(connection);
  }

  abstract Session session();

  @Override
  public MetaResultSet getSchemas(ConnectionHandle handle, @Nullable String catalog, Pat schema) {
    return rows(
        MetaSchema.class, () -> schemas(catalog, schema).map(name -> new MetaSchema(null, name)));
  }

  @Override
  public MetaResultSet getTableTypes(ConnectionHandle handle) {
    return rows(MetaTableType.class, () -> TABLE_TYPES.stream().map(MetaTableType::new));
  }

  @Override
  public MetaResultSet getTables(
      ConnectionHandle handle,
      @Nullable String catalog,
      Pat schema,
      Pat table,
      @Nullable List<String> types) {
    return rows(
        MetaTable.class,
        () ->
            tables(catalog, schema, table).stream()
                .filter(each -> types == null || types.contains(typeOf(each)))
                .sorted(Comparator.comparing(CatalogMeta::typeOf))
                .map(each -> new MetaTable(null, SCHEMA, each.name(), typeOf(each))));
  }

  @Override
  public MetaResultSet getColumns(
      ConnectionHandle handle, @Nullable String catalog, Pat schema, Pat table, Pat column) {
    return rows(
        MetaColumn.class,
        () -> {
          List<Listed> tables = tables(catalog, schema, table);
          return tables.stream()
              .flatMap(each -> columns(each.name(), tables.size() == 1))
              .filter(row -> matches(column, row.columnName));
        });
  }

  @Override
  public MetaResultSet getTypeInfo(ConnectionHandle handle) {
    return rows(MetaTypeInfo.class, () -> Stream.of(JdbcType.values()).map(CatalogMeta::typeInfo));
  }

  private static Stream<String> schemas(@Nullable String catalog, Pat schema) {
    return Stream.of(SCHEMA)
        .filter(name -> (catalog == null || catalog.isEmpty()) && matches(schema, name));
  }

  private List<Listed> tables(@Nullable String catalog, Pat schema, Pat table) {
    return schemas(catalog, schema)
        .flatMap(name -> session().tables().stream())
        .filter(each -> matches(table, each.name()))
        .toList();
  }

  private static String typeOf(Listed table) {
    return table.view() ? "VIEW" : table.temporary() ? "LOCAL TEMPORARY" : "TABLE";
  }

  /** One file that is no table must not hide the others, so it fails only when asked for alone. */
  private Stream<MetaColumn> columns(String table, boolean alone) {
    try {
      List<Column> columns = session().columnsOf(table);
      return IntStream.range(0, columns.size()).mapToObj(i -> column(table, columns.get(i), i + 1));
    } catch (DurocException e) {
      if (alone) {
        throw e;
      }
      ((DurocConnection) connection).warn(e.diagnostic());
      return Stream.empty();
    }
  }

  private static MetaColumn column(String table, Column column, int position) {
    RelDataType type = column.type();
    JdbcType jdbc = JdbcType.of(type);
    return new MetaColumn(
        null,
        SCHEMA,
        table,
        column.name(),
        jdbc.id,
        jdbc.name(),
        jdbc.precisionOf(column),
        jdbc.scaleOf(column),
        jdbc.isNumeric() ? 10 : null,
        type.isNullable() ? DatabaseMetaData.columnNullable : DatabaseMetaData.columnNoNulls,
        jdbc == JdbcType.VARCHAR ? jdbc.precisionOf(column) : null,
        position,
        type.isNullable() ? "YES" : "NO",
        /* isAutoincrement= */ "NO",
        /* isGeneratedcolumn= */ "NO");
  }

  private static MetaTypeInfo typeInfo(JdbcType type) {
    String prefix =
        switch (type) {
          case VARCHAR -> "'";
          case DATE, TIME, TIMESTAMP -> type + " '";
          default -> null;
        };
    return new MetaTypeInfo(
        type.name(),
        type.id,
        type.maxPrecision,
        prefix,
        prefix == null ? null : "'",
        (short) DatabaseMetaData.typeNullable,
        /* caseSensitive= */ type == JdbcType.VARCHAR,
        (short) DatabaseMetaData.typeSearchable,
        /* unsignedAttribute= */ false,
        /* fixedPrecScale= */ false,
        /* autoIncrement= */ false,
        (short) 0,
        (short) (type == JdbcType.DECIMAL ? type.maxPrecision : 0),
        type.isNumeric() ? 10 : 0);
  }

  private static boolean matches(Pat pattern, String name) {
    return pattern.s == null || new SqlFunctions.LikeFunction().ilike(name, pattern.s, "\\");
  }

  private <T> MetaResultSet rows(Class<T> type, Supplier<Stream<T>> source) {
    List<Object> rows;
    try {
      rows = List.copyOf(source.get().toList());
    } catch (DurocException e) {
      throw new Failures.Carrier(Failures.of(e));
    }
    List<Field> fields = List.of(type.getFields());
    List<String> names = Lists.transform(fields, Field::getName);
    return createResultSet(
        Map.of(),
        fieldMetaData(type).columns,
        CursorFactory.record(type, fields, names),
        Frame.create(0, true, rows));
  }
}
