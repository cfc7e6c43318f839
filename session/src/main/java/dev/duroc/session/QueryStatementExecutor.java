package dev.duroc.session;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.duroc.diagnostic.Span;
import dev.duroc.explain.SqlSteps;
import dev.duroc.session.plan.SessionPlanner;
import dev.duroc.session.result.DescribeResult;
import dev.duroc.session.result.Result;
import dev.duroc.session.result.ResultColumn;
import dev.duroc.session.result.ResultPlan;
import dev.duroc.session.result.RowsResult;
import dev.duroc.session.result.ShowKeysResult;
import dev.duroc.session.result.TableInfo;
import dev.duroc.session.result.TextResult;
import dev.duroc.session.run.BoundParameters;
import dev.duroc.session.run.ExplainRunner;
import dev.duroc.session.run.PlanRunner;
import dev.duroc.session.run.SessionState;
import dev.duroc.session.translate.SessionTranslator;
import dev.duroc.sql.Namespace;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.sql.QueryLinter;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.statement.DerivedColumns;
import dev.duroc.statement.SqlStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.runtime.SqlFunctions;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Answers the statements of SQL that have something to show. */
record QueryStatementExecutor(
    SessionState session, SessionPlanner executor, PlanRunner runner, BoundParameters parameters) {
  Result answer(SqlStatement.Question question) {
    if (question instanceof SqlStatement.ShowTables show) {
      return tables(show);
    } else if (question instanceof SqlStatement.ShowColumns show) {
      SqlToken table = show.table();
      return describe(executor.sql().table(table.unquoted(), table.span()));
    } else if (question instanceof SqlStatement.ShowCreate show) {
      return declaration(show.table());
    } else if (question instanceof SqlStatement.ShowKeys show) {
      return keys(show.table());
    }
    if (question instanceof SqlStatement.Explain explain) {
      PlannedQuery query = executor.sql().prepare(explain.query());
      return insights(query).explain(SqlSteps.of(query), explain.format(), explain.analyze());
    }
    SqlStatement.Ask ask = (SqlStatement.Ask) question;
    if (ask.wish() == SqlStatement.Wish.TRANSLATE) {
      return TextResult.of(
          "script",
          new SessionTranslator(session, runner::warn)
              .ofAliasOrQuery(ask.query(), executor)
              .lines()
              .toList());
    }
    PlannedQuery query = executor.sql().prepare(ask.query());
    QueryLinter.lostFractions(query).forEach(runner::warn);
    ResultPlan rows = ResultPlan.of(query);
    return switch (ask.wish()) {
      case ILLUSTRATE -> insights(query).illustrate(SqlSteps.of(query));
      case DESCRIBE -> describe(query);
      default -> runner.stream(rows, parameters.readAs(rows.signature().arguments()));
    };
  }

  private ExplainRunner insights(PlannedQuery query) {
    return new ExplainRunner(
        runner, parameters.readAs(ResultPlan.of(query).signature().arguments()));
  }

  private RowsResult describe(PlannedQuery query) {
    return DescribeResult.describe(ResultPlan.of(query).signature().columns(), executor.types());
  }

  /** The pattern is SQL's or Hive's: {@code %} or {@code *} for any text, {@code |} for "or". */
  private RowsResult tables(SqlStatement.ShowTables show) {
    SqlFunctions.LikeFunction like = new SqlFunctions.LikeFunction();
    List<String> patterns = Splitter.on('|').splitToList(show.pattern().replace('*', '%'));
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (TableInfo table : TableInfo.in(executor.sql().namespace())) {
      if ((table.view() || !show.onlyViews())
          && patterns.stream().anyMatch(pattern -> like.ilike(table.name(), pattern))) {
        String kind = (table.temporary() ? "temporary " : "") + (table.view() ? "view" : "table");
        rows.add(new Object[] {table.name(), kind});
      }
    }
    RelDataType text = executor.types().createSqlType(SqlTypeName.VARCHAR);
    return RowsResult.of(
        List.of(new ResultColumn("name", text), new ResultColumn("kind", text)), rows);
  }

  private RowsResult keys(Optional<SqlToken> table) {
    // A table that is not there is an error, and not one without keys.
    table.ifPresent(name -> executor.sql().table(name.unquoted(), name.span()));
    Namespace namespace = executor.sql().namespace();
    List<String> tables = table.map(it -> List.of(it.unquoted())).orElseGet(namespace::tableNames);
    return ShowKeysResult.of(tables, namespace, executor.types());
  }

  private TextResult declaration(SqlToken table) {
    String name = table.unquoted();
    List<Span> declared = executor.sql().namespace().catalogOf(name).schema().statementsOf(name);
    if (!declared.isEmpty()) {
      return TextResult.of("statement", Lists.transform(declared, Span::text));
    }
    String columns = DerivedColumns.of(executor.sql().table(name, table.span()), List.of(), table);
    return TextResult.of(
        "statement", List.of("CREATE TABLE " + table.text() + " " + columns + ";"));
  }
}
