package dev.duroc.database.dml;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.duroc.algebra.FunctionContext;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.algebra.RelNodes;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.database.constraint.ConstraintErrors;
import dev.duroc.database.constraint.TableRules;
import dev.duroc.database.store.FieldConverter;
import dev.duroc.database.store.RecordFormatter;
import dev.duroc.sqltype.SqlType;
import dev.duroc.sqltype.SqlTypes;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Turns the rows of a query into a table's records inside the engine's tasks, so that converting,
 * quoting and testing for NULL run in parallel.
 *
 * @param positions the column that each value goes to
 * @param required the names of the columns that cannot be NULL, by position
 */
public record RecordEncoder(
    String table,
    int width,
    ImmutableList<Integer> positions,
    ImmutableList<FieldConverter> converters,
    ImmutableMap<Integer, String> required,
    RecordFormatter formatter)
    implements Serializable {
  /**
   * Adds the encoding to a plan, whose rows then have a record and the fields at the {@code
   * checked} positions. Returns empty if a row needs the session: for a number, a default or an
   * array.
   */
  static Optional<RelNode> plan(
      RelNode rows,
      List<Integer> positions,
      TableRules rules,
      RecordFormatter formatter,
      List<Integer> checked) {
    TableDefinition table = rules.target().table();
    List<SqlType> types =
        rows.getRowType().getFieldList().stream()
            .flatMap(field -> SqlTypes.find(field.getType()).stream())
            .toList();
    boolean needsDefault =
        table.columns().stream()
            .anyMatch(
                column ->
                    !positions.contains(column.position())
                        && table.defaults().containsKey(column.name()));
    if (types.size() < positions.size() || needsDefault || !table.serials().isEmpty()) {
      return Optional.empty();
    }
    Streams.forEachPair(positions.stream(), types.stream(), rules.encoder()::requireAssignable);
    RecordEncoder encoder =
        new RecordEncoder(
            table.name(),
            table.columns().size(),
            ImmutableList.copyOf(positions),
            Streams.zip(positions.stream(), types.stream(), rules.encoder()::converter)
                .collect(toImmutableList()),
            table.columns().stream()
                .filter(column -> !column.nullable())
                .collect(ImmutableMap.toImmutableMap(Table.Column::position, Table.Column::name)),
            formatter);
    RexBuilder rex = rows.getCluster().getRexBuilder();
    RelDataType text =
        rex.getTypeFactory()
            .createTypeWithNullability(
                rex.getTypeFactory().createSqlType(SqlTypeName.VARCHAR), true);
    List<RexNode> values = RelNodes.fields(rows);
    List<RexNode> results =
        Lists.newArrayList(
            JavaMethodOperator.of("RECORD", RecordEncoder.class, "line")
                .binding(encoder)
                .acceptingNulls()
                .call(rex, text, values));
    for (int position : checked) {
      int i = positions.indexOf(position);
      results.add(
          i < 0
              ? rex.makeNullLiteral(text)
              : JavaMethodOperator.of("FIELD", RecordEncoder.class, "field")
                  .binding(encoder.converters.get(i))
                  .call(rex, text, List.of(values.get(i))));
    }
    return Optional.of(RelNodes.project(rows, results));
  }

  /** Returns a record without its line break. */
  public static String line(
      RecordEncoder encoder, FunctionContext context, @Nullable Object... values) {
    @Nullable String[] row = new String[encoder.width];
    for (int i = 0; i < values.length; i++) {
      row[encoder.positions.get(i)] =
          encoder.converters.get(i).convert(values[i], context.sqlClock());
    }
    encoder.required.forEach(
        (position, column) -> {
          if (row[position] == null) {
            throw ConstraintErrors.missingValue(encoder.table, column);
          }
        });
    return encoder.formatter.line(row);
  }

  public static @Nullable String field(
      FieldConverter converter, FunctionContext context, Object value) {
    return converter.convert(value, context.sqlClock());
  }
}
