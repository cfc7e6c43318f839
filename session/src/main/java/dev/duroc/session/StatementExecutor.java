package dev.duroc.session;

import dev.duroc.database.StatementHost;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.StatementAction;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.session.grunt.FileCommand;
import dev.duroc.session.plan.SessionPlanner;
import dev.duroc.session.result.DescribeResult;
import dev.duroc.session.result.Result;
import dev.duroc.session.result.ResultPlan;
import dev.duroc.session.result.TextResult;
import dev.duroc.session.run.BoundParameters;
import dev.duroc.session.run.PlanRunner;
import dev.duroc.session.run.ScriptStatementHost;
import dev.duroc.session.run.SessionState;
import dev.duroc.session.store.StoreBatch;
import dev.duroc.sql.QueryLinter;
import dev.duroc.statement.SqlStatement;
import dev.duroc.statement.StatementParser;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Does what each statement of a script asks, but for the {@link FileCommand}s. */
final class StatementExecutor {
  private final SessionState session;
  private final ScriptExecution script;
  private final PlanRunner runner;
  private final StoreBatch stores;
  private final BoundParameters parameters;

  private long changedRows;

  StatementExecutor(
      SessionState session,
      ScriptExecution script,
      PlanRunner runner,
      StoreBatch stores,
      List<@Nullable String> parameters) {
    this.session = session;
    this.script = script;
    this.runner = runner;
    this.stores = stores;
    this.parameters = new BoundParameters(parameters);
  }

  Optional<Result> run(Statement statement) {
    SessionPlanner executor = script.frame().executor();
    if (statement instanceof Statement.Sql) {
      return sql(statement.span(), executor);
    }
    if (statement instanceof Statement.Describe describe && executor.isTable(describe.alias())) {
      return Optional.of(
          DescribeResult.describe(executor.columnsOf(describe.alias().text()), executor.types()));
    }
    StatementAction action = executor.interpret(statement, runner::warn);
    if (action instanceof StatementAction.Dump dump) {
      stores.flush();
      return Optional.of(runner.stream(ResultPlan.of(dump.relation()), List.of()));
    } else if (action instanceof StatementAction.Describe describe) {
      return Optional.of(TextResult.of("schema", List.of(describe.text())));
    } else if (action instanceof StatementAction.Command command) {
      return new SessionCommand(command.command(), session, script, stores, runner).run();
    } else if (action instanceof StatementAction.Store store) {
      stores.add(store);
    } else if (action instanceof StatementAction.Insert insert) {
      stores.flush();
      RelNode rows = insert.relation().planForSql();
      changedRows +=
          session
              .database()
              .insert(insert.table().value(), insert.table().span(), rows, caller(executor));
    } else if (action instanceof StatementAction.Set set) {
      session.set(set);
    } else if (!(action instanceof StatementAction.None)) {
      throw new IllegalStateException("nothing performs " + action);
    }
    return Optional.empty();
  }

  long changedRows() {
    return changedRows;
  }

  private Optional<Result> sql(Span text, SessionPlanner executor) {
    SqlStatement statement = StatementParser.parse(text);
    QueryLinter.nullComparisons(text).forEach(runner::warn);
    if (statement instanceof SqlStatement.Question question) {
      session.database().flush();
      return Optional.of(
          new QueryStatementExecutor(session, executor, runner, parameters).answer(question));
    }
    changedRows += session.database().execute(statement, text, caller(executor));
    return Optional.empty();
  }

  private StatementHost caller(SessionPlanner executor) {
    return new ScriptStatementHost(session.workspace(), executor, runner, parameters.texts());
  }
}
