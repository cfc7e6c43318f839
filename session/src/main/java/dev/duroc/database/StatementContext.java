package dev.duroc.database;

import dev.duroc.sqlparser.tree.ParameterValue;
import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.SchemaFile;
import dev.duroc.catalog.Table;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.ValuesItem;
import dev.duroc.value.SqlClock;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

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
    requireArguments(parameter.index() + 1, parameter.span());
    return host.arguments().get(parameter.index());
  }

  private void requireArguments(int count, Span part) {
    if (count > host.arguments().size()) {
      throw Diagnostic.error(ErrorCode.UNDEFINED_PARAMETER, "no value was given for `?`")
          .at(part)
          .fix("write the value itself, or prepare this statement on its own through JDBC")
          .toException();
    }
  }

  /** Plans a query that is part of the statement. */
  RowSource query(ParsedSql part) {
    return rows(host.sql().prepare(part));
  }

  RowSource rows(PlannedQuery query) {
    requireArguments(query.parameterTypes().size(), query.text());
    return new RowSource(
        RelOptUtil.getFieldTypeList(query.plan().getRowType()),
        each -> host.run(query.plan(), query.parameterTypes(), host.arguments(), each));
  }

  RowSource rows(RelNode plan) {
    return new RowSource(
        RelOptUtil.getFieldTypeList(plan.getRowType()),
        each -> host.run(plan, List.of(), List.of(), each));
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
