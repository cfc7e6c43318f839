package dev.duroc.session.result;

import com.google.common.collect.Lists;
import dev.duroc.catalog.Table.ForeignKey;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.sql.Namespace;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** The result of SHOW KEYS: one row for each column of each key. No data files are read. */
public final class ShowKeysResult {
  private final Namespace namespace;
  private final List<@Nullable Object[]> rows = new ArrayList<>();
  private final Set<String> names = new HashSet<>();

  private ShowKeysResult(Namespace namespace) {
    this.namespace = namespace;
  }

  public static RowsResult of(List<String> tables, Namespace namespace, RelDataTypeFactory types) {
    ShowKeysResult keys = new ShowKeysResult(namespace);
    tables.forEach(name -> keys.declaration(name).ifPresent(keys::addAll));
    RelDataType text = types.createSqlType(SqlTypeName.VARCHAR);
    RelDataType textOrNull = types.createTypeWithNullability(text, true);
    return RowsResult.of(
        List.of(
            new ResultColumn("table", text),
            new ResultColumn("key", text),
            new ResultColumn("kind", text),
            new ResultColumn("position", types.createSqlType(SqlTypeName.INTEGER)),
            new ResultColumn("column", text),
            new ResultColumn("parent_table", textOrNull),
            new ResultColumn("parent_column", textOrNull)),
        keys.rows);
  }

  private void addAll(TableDefinition table) {
    add(table, table.name() + "_pkey", "primary", table.keys().primary(), null, List.of());
    for (List<String> columns : table.keys().unique()) {
      add(table, name(table, columns, "key"), "unique", columns, null, List.of());
    }
    table.keys().foreign().forEach(key -> addForeign(table, key));
  }

  /** Adds a foreign key, unless the table or the columns that it references cannot be resolved. */
  private void addForeign(TableDefinition table, ForeignKey key) {
    Optional<TableDefinition> parent = declaration(key.table());
    List<String> referenced =
        key.referenced().isEmpty()
            ? parent.map(it -> it.keys().primary()).orElse(List.of())
            : Lists.transform(key.referenced(), column -> spelled(column, parent));
    Optional<String> parentName =
        namespace.tableNames().stream().filter(key.table()::equalsIgnoreCase).findFirst();
    if (parentName.isPresent() && referenced.size() == key.columns().size()) {
      String name = name(table, key.columns(), "fkey");
      add(table, name, "foreign", key.columns(), parentName.get(), referenced);
    }
  }

  private void add(
      TableDefinition table,
      String name,
      String kind,
      List<String> columns,
      @Nullable String parent,
      List<String> referenced) {
    for (int i = 0; i < columns.size(); i++) {
      String column = spelled(columns.get(i), Optional.of(table));
      String target = parent == null ? null : referenced.get(i);
      rows.add(new Object[] {table.name(), name, kind, i + 1, column, parent, target});
    }
  }

  /** The name that PostgreSQL generates for an unnamed key. */
  private String name(TableDefinition table, List<String> columns, String suffix) {
    String stem = table.name() + "_" + String.join("_", columns) + "_" + suffix;
    String name = stem;
    for (int i = 1; !names.add(name); i++) {
      name = stem + i;
    }
    return name;
  }

  private Optional<TableDefinition> declaration(String table) {
    return namespace.catalogOf(table).schema().table(table);
  }

  private static String spelled(String column, Optional<TableDefinition> table) {
    return table.stream()
        .flatMap(it -> it.columns().stream())
        .map(it -> it.name())
        .filter(column::equalsIgnoreCase)
        .findFirst()
        .orElse(column);
  }
}
