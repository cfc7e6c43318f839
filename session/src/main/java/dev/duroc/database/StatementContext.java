package dev.duroc.database;

import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.SchemaFile;
import dev.duroc.catalog.Table;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.sqlparser.tree.ParameterValue;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.ValuesItem;
import dev.duroc.value.SqlClock;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.commons.io.FilenameUtils;

/** The context of one executing statement: its text, its host and its parameter values. */
final class StatementContext {
  private final Span text;
  private final StatementHost host;

  StatementContext(Span text, StatementHost host) {
    this.text = text;
    this.host = host;
  }

  Span text() {
    return text;
  }

  SqlClock clock() {
    return SqlClock.now(host.timeZone());
  }

  StatementHost host() {
    return host;
  }

  /** The value of a parameter. */
  ParameterValue argument(ValuesItem.Parameter parameter) {
    if (parameter.index() >= host.arguments().size()) {
      throw PlannedQuery.unbound(parameter.span());
    }
    return host.arguments().get(parameter.index());
  }

  /** Plans a query that is part of the statement. */
  RowSource query(ParsedSql part) {
    return rows(host.sql().prepare(part));
  }

  RowSource rows(PlannedQuery query) {
    return rows(query.requireBound().plan());
  }

  RowSource rows(RelNode plan) {
    return new RowSource(
        RelOptUtil.getFieldTypeList(plan.getRowType()), each -> host.run(plan, each));
  }

  /** Plans a scan of all the rows in a table's files. */
  RowSource rows(Catalog catalog, Table table, Span span) {
    return rows(catalog.scan(table, host.sql().cluster(), span));
  }

  /** Whether the statement comes from the schema file itself. */
  boolean isIn(SchemaFile schema) {
    Source script = text.source();
    return FilenameUtils.getName(script.name()).equals(schema.name())
        && script.text().equals(schema.text());
  }
}
