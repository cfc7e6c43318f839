package dev.duroc.database;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.SchemaFile;
import dev.duroc.catalog.Table;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.statement.StatementParser;
import dev.duroc.value.SqlClock;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** The context of one executing statement: its text, its host and its parameter values. */
final class StatementContext {
  private final Span text;
  private final StatementHost host;
  private final Supplier<List<Integer>> parameterOffsets;

  StatementContext(Span text, StatementHost host) {
    this.text = text;
    this.host = host;
    parameterOffsets =
        Suppliers.memoize(() -> Lists.transform(StatementParser.parameters(text), Span::start));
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

  /** The values of the {@code ?} parameters in one part of the statement. */
  List<@Nullable String> argumentsIn(Span part) {
    if (!part.source().equals(text.source())) {
      return List.of();
    }
    int from = parametersBefore(part.start());
    int to = parametersBefore(part.end());
    if (to > host.arguments().size()) {
      throw Diagnostic.error(ErrorCode.UNDEFINED_PARAMETER, "no value was given for `?`")
          .at(part)
          .fix("write the value itself, or prepare this statement on its own through JDBC")
          .toException();
    }
    return host.arguments().subList(from, to);
  }

  private int parametersBefore(int offset) {
    int found = Collections.binarySearch(parameterOffsets.get(), offset);
    return found < 0 ? -found - 1 : found;
  }

  /** Plans a query that is part of the statement. */
  RowSource query(Span part) {
    return rows(host.sql().prepare(part), argumentsIn(part));
  }

  RowSource rows(PlannedQuery query, List<@Nullable String> arguments) {
    return new RowSource(
        RelOptUtil.getFieldTypeList(query.plan().getRowType()),
        each -> host.run(query.plan(), query.parameterTypes(), arguments, each));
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
