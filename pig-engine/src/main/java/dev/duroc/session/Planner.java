package dev.duroc.session;

import com.google.common.base.Suppliers;
import dev.duroc.algebra.Algebra;
import dev.duroc.catalog.Catalog;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Name;
import dev.duroc.sql.Query;
import dev.duroc.sql.Sql;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Both front ends, over one set of aliases and tables. It makes plans, and runs none. */
final class Planner {
  private final Catalog catalog;
  private final Supplier<RelOptCluster> cluster = Suppliers.memoize(Algebra::newCluster);

  Planner(Workspace workspace, Catalog catalog) {
    this.catalog = catalog;
  }

  ResultPlan query(Span text) {
    Query query = new Sql(catalog, cluster.get()).prepare(text);
    List<RelDataType> types = RelOptUtil.getFieldTypeList(query.plan().getRowType());
    return new ResultPlan(
        query.plan(),
        Table.Origin.QUERY,
        Column.zip(query.columnNames(), types),
        query.parameterTypes().stream().map(type -> new Column("?", type)).toList());
  }

  ResultPlan dump(Name alias) {
    throw Diagnostic.unsupported("Pig Latin").toException();
  }

  List<Column> columnsOf(String table) {
    return catalog
        .table(table)
        .map(found -> Column.of(found.rowType(cluster.get().getTypeFactory())))
        .orElse(List.of());
  }

  Shape shapeOf(Source source) {
    return Shape.UNKNOWN;
  }

  String translate(Source source, @Nullable String store) {
    throw Diagnostic.unsupported("translating").toException();
  }
}
