package dev.duroc.session;

import dev.duroc.database.Caller;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.Action;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.session.grunt.FileCommand;
import dev.duroc.session.plan.Planner;
import dev.duroc.session.result.Descriptions;
import dev.duroc.session.result.Result;
import dev.duroc.session.result.ResultPlan;
import dev.duroc.session.result.Text;
import dev.duroc.session.run.Arguments;
import dev.duroc.session.run.Runner;
import dev.duroc.session.run.ScriptCaller;
import dev.duroc.session.run.SessionState;
import dev.duroc.session.store.StoreBatch;
import dev.duroc.sql.Traps;
import dev.duroc.statement.SqlStatement;
import dev.duroc.statement.StatementParser;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Does what each statement of a script asks, but for the {@link FileCommand}s. */
final class Statements {
  private final SessionState session;
  private final Script script;
  private final Runner runner;
  private final StoreBatch stores;
  private final Arguments arguments;

  private long changedRows;

  Statements(
      SessionState session,
      Script script,
      Runner runner,
      StoreBatch stores,
      List<@Nullable String> arguments) {
    this.session = session;
    this.script = script;
    this.runner = runner;
    this.stores = stores;
    this.arguments = new Arguments(arguments);
  }

  Optional<Result> run(Statement statement) {
    Planner planner = script.frame().planner();
    if (statement instanceof Statement.Sql) {
      return sql(statement.span(), planner);
    }
    if (statement instanceof Statement.Describe describe && planner.isTable(describe.alias())) {
      return Optional.of(
          Descriptions.describe(planner.columnsOf(describe.alias().text()), planner.types()));
    }
    Action action = planner.interpret(statement, runner::warn);
    if (action instanceof Action.Dump dump) {
      stores.flush();
      return Optional.of(runner.stream(ResultPlan.of(dump.relation()), List.of()));
    } else if (action instanceof Action.Describe describe) {
      return Optional.of(Text.of("schema", List.of(describe.text())));
    } else if (action instanceof Action.Command command) {
      return new SessionCommand(command.command(), session, script, stores, runner).run();
    } else if (action instanceof Action.Store store) {
      stores.add(store);
    } else if (action instanceof Action.Insert insert) {
      stores.flush();
      RelNode rows = insert.relation().planForSql();
      changedRows +=
          session
              .database()
              .insert(insert.table().value(), insert.table().span(), rows, caller(planner));
    } else if (action instanceof Action.Set set) {
      session.set(set);
    } else if (!(action instanceof Action.None)) {
      throw new IllegalStateException("nothing performs " + action);
    }
    return Optional.empty();
  }

  long changedRows() {
    return changedRows;
  }

  private Optional<Result> sql(Span text, Planner planner) {
    SqlStatement statement = StatementParser.parse(text);
    Traps.nullComparisons(text).forEach(runner::warn);
    if (statement instanceof SqlStatement.Question question) {
      session.database().flush();
      return Optional.of(new Questions(session, planner, runner, arguments).answer(question));
    }
    changedRows += session.database().execute(statement, text, caller(planner));
    return Optional.empty();
  }

  private Caller caller(Planner planner) {
    return new ScriptCaller(session.workspace(), planner, runner, arguments.texts());
  }
}
