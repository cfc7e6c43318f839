package dev.duroc.sql;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.NamedConstraint;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Exceptions;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.sqltype.SqlType;
import dev.duroc.sqltype.SqlTypes;
import dev.duroc.sqltype.TypeNames;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * The {@code information_schema} views of tables, columns and constraints, with PostgreSQL's
 * terminology. Their rows are computed when a query is planned.
 *
 * @param empty whether the views are to have no rows
 */
record InformationSchema(SqlPlanner sql, boolean empty) {
  static final ImmutableSet<String> VIEWS =
      ImmutableSet.of("schemata", "tables", "columns", "table_constraints", "key_column_usage");

  Map<String, Supplier<RelNode>> views() {
    return Map.of(
        "schemata",
        this::schemata,
        "tables",
        this::tables,
        "columns",
        this::columns,
        "table_constraints",
        this::tableConstraints,
        "key_column_usage",
        this::keyColumnUsage);
  }

  private List<RelationInfo> relations() {
    return empty ? List.of() : RelationInfo.all(sql.namespace());
  }

  private RelNode schemata() {
    RelDataType columns =
        sql.cluster()
            .getTypeFactory()
            .builder()
            .add("catalog_name", SqlTypeName.VARCHAR)
            .add("schema_name", SqlTypeName.VARCHAR)
            .build();
    return values(
        columns,
        sql.namespace().catalog().schemaNames().stream()
            .map(name -> List.<@Nullable Object>of(Catalog.DATABASE, name))
            .toList());
  }

  private RelNode tables() {
    RelDataType columns = commonColumns().add("table_type", SqlTypeName.VARCHAR).build();
    return values(columns, relations().stream().map(table -> row(table, kindOf(table))).toList());
  }

  private static String kindOf(RelationInfo table) {
    return table.view() ? "VIEW" : table.temporary() ? "LOCAL TEMPORARY" : "BASE TABLE";
  }

  private RelNode columns() {
    RelDataType columns =
        commonColumns()
            .add("column_name", SqlTypeName.VARCHAR)
            .add("ordinal_position", SqlTypeName.INTEGER)
            .add("is_nullable", SqlTypeName.VARCHAR)
            .add("data_type", SqlTypeName.VARCHAR)
            .add("character_maximum_length", SqlTypeName.INTEGER)
            .nullable(true)
            .add("numeric_precision", SqlTypeName.INTEGER)
            .nullable(true)
            .add("numeric_scale", SqlTypeName.INTEGER)
            .nullable(true)
            .build();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    relations()
        .forEach(table -> fieldsOf(table).forEach(field -> rows.add(describe(table, field))));
    return values(columns, rows);
  }

  /**
   * A table's columns, or none if it cannot be read: one bad file must not hide the columns of the
   * other tables.
   */
  private List<RelDataTypeField> fieldsOf(RelationInfo table) {
    try {
      return Exceptions.explaining(
          () ->
              sql.table(table.schema(), table.name(), Span.NOWHERE)
                  .plan()
                  .getRowType()
                  .getFieldList());
    } catch (DurocException e) {
      if (e.diagnostic().code() == ErrorCode.CANCELLED) {
        throw e;
      }
      return List.of();
    }
  }

  private static List<@Nullable Object> describe(RelationInfo table, RelDataTypeField field) {
    RelDataType type = field.getType();
    boolean hasLength =
        SqlTypeName.CHAR_TYPES.contains(type.getSqlTypeName()) && type.getPrecision() > 0;
    boolean hasPrecision =
        type.getSqlTypeName() == SqlTypeName.DECIMAL && !DurocTypeSystem.isUnconstrained(type);
    return row(
        table,
        field.getName(),
        field.getIndex() + 1,
        yesOrNo(type.isNullable()),
        hasLength ? "character varying" : nameOf(type),
        hasLength ? type.getPrecision() : null,
        hasPrecision ? type.getPrecision() : null,
        hasPrecision ? type.getScale() : null);
  }

  private static String nameOf(RelDataType type) {
    return SqlTypes.find(type)
        .map(SqlType::standardName)
        .orElseGet(() -> type.getComponentType() != null ? "ARRAY" : TypeNames.of(type));
  }

  private RelNode tableConstraints() {
    RelDataType columns =
        constraintColumns()
            .add("constraint_type", SqlTypeName.VARCHAR)
            .add("is_deferrable", SqlTypeName.VARCHAR)
            .add("initially_deferred", SqlTypeName.VARCHAR)
            .add("enforced", SqlTypeName.VARCHAR)
            .add("nulls_distinct", SqlTypeName.VARCHAR)
            .nullable(true)
            .build();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    forEachConstraint(
        (table, constraint) -> {
          TableSyntax.Timing timing = constraint.attributes().timing();
          rows.add(
              constraintRow(
                  table,
                  constraint,
                  typeOf(constraint.syntax()),
                  yesOrNo(timing != TableSyntax.Timing.NOT_DEFERRABLE),
                  yesOrNo(timing == TableSyntax.Timing.INITIALLY_DEFERRED),
                  yesOrNo(constraint.attributes().enforced()),
                  constraint.syntax() instanceof TableSyntax.Key key && !key.primary()
                      ? yesOrNo(key.nullsDistinct())
                      : null));
        });
    return values(columns, rows);
  }

  private RelNode keyColumnUsage() {
    RelDataType columns =
        constraintColumns()
            .add("column_name", SqlTypeName.VARCHAR)
            .add("ordinal_position", SqlTypeName.INTEGER)
            .build();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    forEachConstraint(
        (table, constraint) -> {
          TableDefinition definition =
              table.schema().declarations().table(table.name()).orElseThrow();
          List<SqlToken> names =
              constraint.syntax() instanceof TableSyntax.Key key
                  ? key.columns()
                  : constraint.syntax() instanceof TableSyntax.ForeignKey key
                      ? key.columns()
                      : List.of();
          for (int i = 0; i < names.size(); i++) {
            String name = names.get(i).unquoted();
            rows.add(
                constraintRow(
                    table,
                    constraint,
                    definition.column(name).map(Table.Column::name).orElse(name),
                    i + 1));
          }
        });
    return values(columns, rows);
  }

  /** As in PostgreSQL, a unique index is not a constraint here. */
  private void forEachConstraint(BiConsumer<RelationInfo, NamedConstraint<?>> action) {
    for (RelationInfo table : relations()) {
      table.schema().declarations().table(table.name()).stream()
          .flatMap(definition -> definition.constraints().stream())
          .filter(
              constraint ->
                  constraint.attributes().clause().placement() != TableSyntax.Placement.INDEX)
          .forEach(constraint -> action.accept(table, constraint));
    }
  }

  private static String typeOf(TableSyntax.Constraint constraint) {
    if (constraint instanceof TableSyntax.Key key) {
      return key.primary() ? "PRIMARY KEY" : "UNIQUE";
    }
    return constraint instanceof TableSyntax.ForeignKey ? "FOREIGN KEY" : "CHECK";
  }

  private static String yesOrNo(boolean value) {
    return value ? "YES" : "NO";
  }

  private RelDataTypeFactory.Builder constraintColumns() {
    return sql.cluster()
        .getTypeFactory()
        .builder()
        .add("constraint_catalog", SqlTypeName.VARCHAR)
        .add("constraint_schema", SqlTypeName.VARCHAR)
        .add("constraint_name", SqlTypeName.VARCHAR)
        .addAll(commonColumns().build().getFieldList());
  }

  private RelDataTypeFactory.Builder commonColumns() {
    return sql.cluster()
        .getTypeFactory()
        .builder()
        .add("table_catalog", SqlTypeName.VARCHAR)
        .add("table_schema", SqlTypeName.VARCHAR)
        .add("table_name", SqlTypeName.VARCHAR);
  }

  private static List<@Nullable Object> row(RelationInfo table, @Nullable Object... rest) {
    List<@Nullable Object> row =
        new ArrayList<>(List.of(Catalog.DATABASE, table.schema().name(), table.name()));
    row.addAll(Arrays.asList(rest));
    return row;
  }

  private static List<@Nullable Object> constraintRow(
      RelationInfo table, NamedConstraint<?> constraint, @Nullable Object... rest) {
    List<@Nullable Object> row = row(table, rest);
    row.addAll(0, List.of(Catalog.DATABASE, table.schema().name(), constraint.name()));
    return row;
  }

  private RelNode values(RelDataType columns, List<List<@Nullable Object>> rows) {
    return LogicalValues.create(
        sql.cluster(),
        columns,
        rows.stream().map(row -> literals(row, columns)).collect(toImmutableList()));
  }

  private ImmutableList<RexLiteral> literals(List<@Nullable Object> row, RelDataType columns) {
    RexBuilder rex = sql.cluster().getRexBuilder();
    ImmutableList.Builder<RexLiteral> literals = ImmutableList.builder();
    for (RelDataTypeField column : columns.getFieldList()) {
      Object value = row.get(column.getIndex());
      literals.add(
          value == null
              ? rex.makeNullLiteral(column.getType())
              : rex.makeLiteral(value, column.getType()));
    }
    return literals.build();
  }
}
