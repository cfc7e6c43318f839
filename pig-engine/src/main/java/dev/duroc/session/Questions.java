package dev.duroc.session;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.duroc.diagnostic.Span;
import dev.duroc.explain.SqlSteps;
import dev.duroc.session.plan.Planner;
import dev.duroc.session.result.Column;
import dev.duroc.session.result.DeclaredKeys;
import dev.duroc.session.result.Descriptions;
import dev.duroc.session.result.Listed;
import dev.duroc.session.result.Result;
import dev.duroc.session.result.ResultPlan;
import dev.duroc.session.result.Table;
import dev.duroc.session.result.Text;
import dev.duroc.session.run.Arguments;
import dev.duroc.session.run.Insights;
import dev.duroc.session.run.Runner;
import dev.duroc.session.run.SessionState;
import dev.duroc.session.translate.Translations;
import dev.duroc.sql.Namespace;
import dev.duroc.sql.Query;
import dev.duroc.sql.Traps;
import dev.duroc.sqltext.Token;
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
record Questions(SessionState session, Planner planner, Runner runner, Arguments arguments) {
  Result answer(SqlStatement.Question question) {
    if (question instanceof SqlStatement.ShowTables show) {
      return tables(show);
    } else if (question instanceof SqlStatement.ShowColumns show) {
      Token table = show.table();
      return describe(planner.sql().table(table.unquoted(), table.span()));
    } else if (question instanceof SqlStatement.ShowCreate show) {
      return declaration(show.table());
    } else if (question instanceof SqlStatement.ShowKeys show) {
      return keys(show.table());
    }
    if (question instanceof SqlStatement.Explain explain) {
      Query query = planner.sql().prepare(explain.query());
      return insights(query).explain(SqlSteps.of(query), explain.format(), explain.analyze());
    }
    SqlStatement.Ask ask = (SqlStatement.Ask) question;
    if (ask.wish() == SqlStatement.Wish.TRANSLATE) {
      return Text.of(
          "script",
          new Translations(session, runner::warn)
              .ofAliasOrQuery(ask.query(), planner)
              .lines()
              .toList());
    }
    Query query = planner.sql().prepare(ask.query());
    Traps.lostFractions(query).forEach(runner::warn);
    ResultPlan rows = ResultPlan.of(query);
    return switch (ask.wish()) {
      case ILLUSTRATE -> insights(query).illustrate(SqlSteps.of(query));
      case DESCRIBE -> describe(query);
      default -> runner.stream(rows, arguments.readAs(rows.shape().arguments()));
    };
  }

  private Insights insights(Query query) {
    return new Insights(runner, arguments.readAs(ResultPlan.of(query).shape().arguments()));
  }

  private Table describe(Query query) {
    return Descriptions.describe(ResultPlan.of(query).shape().columns(), planner.types());
  }

  /** The pattern is SQL's or Hive's: {@code %} or {@code *} for any text, {@code |} for "or". */
  private Table tables(SqlStatement.ShowTables show) {
    SqlFunctions.LikeFunction like = new SqlFunctions.LikeFunction();
    List<String> patterns = Splitter.on('|').splitToList(show.pattern().replace('*', '%'));
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (Listed table : Listed.in(planner.sql().namespace())) {
      if ((table.view() || !show.onlyViews())
          && patterns.stream().anyMatch(pattern -> like.ilike(table.name(), pattern))) {
        String kind = (table.temporary() ? "temporary " : "") + (table.view() ? "view" : "table");
        rows.add(new Object[] {table.name(), kind});
      }
    }
    RelDataType text = planner.types().createSqlType(SqlTypeName.VARCHAR);
    return Table.of(List.of(new Column("name", text), new Column("kind", text)), rows);
  }

  private Table keys(Optional<Token> table) {
    // A table that is not there is an error, and not one without keys.
    table.ifPresent(name -> planner.sql().table(name.unquoted(), name.span()));
    Namespace namespace = planner.sql().namespace();
    List<String> tables = table.map(it -> List.of(it.unquoted())).orElseGet(namespace::tableNames);
    return DeclaredKeys.of(tables, namespace, planner.types());
  }

  private Text declaration(Token table) {
    String name = table.unquoted();
    List<Span> declared = planner.sql().namespace().catalogOf(name).schema().statementsOf(name);
    if (!declared.isEmpty()) {
      return Text.of("statement", Lists.transform(declared, Span::text));
    }
    String columns = DerivedColumns.of(planner.sql().table(name, table.span()), List.of(), table);
    return Text.of("statement", List.of("CREATE TABLE " + table.text() + " " + columns + ";"));
  }
}
