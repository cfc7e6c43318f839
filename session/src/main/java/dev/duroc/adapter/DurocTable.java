package dev.duroc.adapter;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import dev.duroc.session.Session;
import dev.duroc.session.result.ResultColumn;
import dev.duroc.session.result.TableInfo;
import dev.duroc.sqllexer.Quoting;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.AbstractEnumerable;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.ProjectableFilterableTable;
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.impl.AbstractTable;
import org.jspecify.annotations.Nullable;

/** A Duroc table or view exposed to Calcite, with projection and filter pushdown. */
final class DurocTable extends AbstractTable implements ProjectableFilterableTable {
  private final Session session;
  private final TableInfo table;
  private final Supplier<List<ResultColumn>> columns;

  DurocTable(Session session, TableInfo table) {
    this.session = session;
    this.table = table;
    columns = Suppliers.memoize(() -> session.columnsOf(table));
  }

  @Override
  public Schema.TableType getJdbcTableType() {
    return table.view() ? Schema.TableType.VIEW : Schema.TableType.TABLE;
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory types) {
    RelDataTypeFactory.Builder row = types.builder();
    calciteColumns(types).forEach(each -> row.add(each.column().name(), each.typeIn(types)));
    return row.build();
  }

  @Override
  public Enumerable<@Nullable Object[]> scan(
      DataContext context, List<RexNode> filters, int @Nullable [] projects) {
    List<DurocColumn> all = calciteColumns(context.getTypeFactory());
    List<DurocColumn> projected =
        projects == null ? all : IntStream.of(projects).mapToObj(all::get).toList();
    String query =
        "SELECT "
            + (projected.isEmpty()
                ? "1"
                : projected.stream().map(DurocColumn::quotedName).collect(joining(", ")))
            + " FROM "
            + Quoting.identifier(table.schema())
            + "."
            + Quoting.identifier(table.name())
            + new FilterPushdown(all, new RexBuilder(context.getTypeFactory())).where(filters);
    AtomicBoolean cancelled = DataContext.Variable.CANCEL_FLAG.get(context);
    return new AbstractEnumerable<>() {
      @Override
      public Enumerator<@Nullable Object[]> enumerator() {
        return new DurocEnumerator(
            session, query, projected, () -> cancelled != null && cancelled.get());
      }
    };
  }

  private List<DurocColumn> calciteColumns(RelDataTypeFactory types) {
    return columns.get().stream().map(column -> DurocColumn.of(column, types)).toList();
  }
}
