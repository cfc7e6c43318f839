package dev.duroc.session.result;

import static java.util.Comparator.comparing;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.catalog.DirectorySchema;
import dev.duroc.catalog.NamedConstraint;
import dev.duroc.catalog.RelationName;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.database.constraint.ForeignKeyLink;
import dev.duroc.sql.RelationInfo;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.TableSyntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** The result of SHOW KEYS: one row for each column of each key. No data files are read. */
public final class ShowKeysResult {
  private static final ImmutableList<String> TEXT_COLUMNS =
      ImmutableList.of(
          "parent_table",
          "parent_column",
          "schema",
          "parent_schema",
          "on_update",
          "on_delete",
          "timing");

  private final List<@Nullable Object[]> rows = new ArrayList<>();

  private ShowKeysResult() {}

  public static RowsResult of(List<RelationInfo> tables, RelDataTypeFactory types) {
    ShowKeysResult keys = new ShowKeysResult();
    tables.forEach(
        table ->
            table
                .schema()
                .declarations()
                .table(table.name())
                .ifPresent(
                    definition -> keys.addAll((DirectorySchema) table.schema(), definition)));
    RelDataType text = types.createSqlType(SqlTypeName.VARCHAR);
    List<ResultColumn> columns =
        Lists.newArrayList(
            new ResultColumn("table", text),
            new ResultColumn("key", text),
            new ResultColumn("kind", text),
            new ResultColumn("position", types.createSqlType(SqlTypeName.INTEGER)),
            new ResultColumn("column", text));
    TEXT_COLUMNS.forEach(
        name -> columns.add(new ResultColumn(name, types.createTypeWithNullability(text, true))));
    return RowsResult.of(columns, keys.rows);
  }

  private void addAll(DirectorySchema schema, TableDefinition table) {
    table.constraints(TableSyntax.Key.class).stream()
        .filter(key -> key.syntax().isPlain())
        .sorted(comparing(key -> !key.syntax().primary()))
        .forEach(
            key -> {
              List<String> columns = spelled(key.syntax().columns(), Optional.of(table));
              for (int i = 0; i < columns.size(); i++) {
                rows.add(
                    new Object[] {
                      table.name(),
                      key.name(),
                      key.syntax().primary() ? "primary" : "unique",
                      i + 1,
                      columns.get(i),
                      null,
                      null,
                      schema.name(),
                      null,
                      null,
                      null,
                      words(key.attributes().timing())
                    });
              }
            });
    table.constraints(TableSyntax.ForeignKey.class).forEach(key -> addForeign(schema, table, key));
  }

  /** Adds a foreign key, unless the table or the columns that it references cannot be resolved. */
  private void addForeign(
      DirectorySchema schema,
      TableDefinition table,
      NamedConstraint<TableSyntax.ForeignKey> constraint) {
    TableSyntax.ForeignKey key = constraint.syntax();
    DirectorySchema parentSchema =
        ForeignKeyLink.parentSchema(schema, RelationName.of(key.table()));
    Optional<TableDefinition> parent = parentSchema.declarations().table(key.table().unquoted());
    List<String> columns = spelled(key.columns(), Optional.of(table));
    List<String> referenced =
        key.referenced().isEmpty()
            ? parent.map(it -> it.keys().primary()).orElse(List.of())
            : spelled(key.referenced(), parent);
    String parentName =
        parentSchema.tableNames().stream()
            .filter(key.table().unquoted()::equalsIgnoreCase)
            .findFirst()
            .orElse(null);
    for (int i = 0;
        parentName != null && referenced.size() == columns.size() && i < columns.size();
        i++) {
      rows.add(
          new Object[] {
            table.name(),
            constraint.name(),
            "foreign",
            i + 1,
            columns.get(i),
            parentName,
            referenced.get(i),
            schema.name(),
            parentSchema.name(),
            words(key.onUpdate()),
            words(key.onDelete()),
            words(key.attributes().timing())
          });
    }
  }

  private static List<String> spelled(List<SqlToken> columns, Optional<TableDefinition> table) {
    return columns.stream()
        .map(SqlToken::unquoted)
        .map(name -> table.flatMap(it -> it.column(name)).map(Table.Column::name).orElse(name))
        .toList();
  }

  private static String words(Enum<?> value) {
    return Ascii.toLowerCase(value.name()).replace('_', ' ');
  }
}
