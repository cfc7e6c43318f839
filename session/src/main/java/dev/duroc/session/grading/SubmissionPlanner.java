package dev.duroc.session.grading;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.explain.SourceStep;
import dev.duroc.explain.SqlSteps;
import dev.duroc.latin.AliasPlan;
import dev.duroc.latin.StatementAction;
import dev.duroc.latin.parse.ScriptReader;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.session.plan.SessionPlanner;
import dev.duroc.session.run.SessionState;
import dev.duroc.session.workspace.SqlSettings;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.sql.SqlPlanner;
import dev.duroc.sqlparser.tree.SqlStatement;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Plans the result of a script, which is its last query, DUMP or STORE, without running anything.
 */
final class SubmissionPlanner {
  /** The commands that cannot affect a result, and so are skipped. */
  private static final Set<String> IGNORED_COMMANDS =
      Set.of(
          "aliases",
          "cat",
          "explain",
          "fs",
          "history",
          "illustrate",
          "ls",
          "mkdir",
          "pwd",
          "quit",
          "rm",
          "rmf",
          "set");

  private final SessionState session;
  private final SessionPlanner planner;
  private @Nullable Supplier<List<SourceStep>> result;

  private SubmissionPlanner(SessionState session) {
    this.session = session;
    this.planner = session.newPlanner();
  }

  static RelNode planOf(Source source, SessionState session) {
    return Util.last(stepsOf(source, session)).plan();
  }

  static List<SourceStep> stepsOf(Source source, SessionState session) {
    SubmissionPlanner submission = new SubmissionPlanner(session);
    ScriptReader reader =
        new ScriptReader(
            session.settings().inDialect(source),
            session.parameters(),
            submission.planner.macros());
    while (reader.hasNext()) {
      Statement statement = reader.next();
      try {
        statement.span().requireDecoded();
        submission.read(statement);
      } catch (DurocException e) {
        throw e.orAt(statement.span());
      }
    }
    if (submission.result == null) {
      throw Diagnostic.error(ErrorCode.INVALID_STATEMENT, "`" + source.name() + "` has no result")
          .fix("end it with a query, a DUMP or a STORE")
          .toException();
    }
    return submission.result.get();
  }

  private void read(Statement statement) {
    if (statement instanceof Statement.Sql) {
      readSql(statement.span());
    } else if (statement instanceof Statement.Store store) {
      AliasPlan stored = planner.relation(store.input());
      result = () -> planner.stepsOf(stored);
    } else if (!(statement instanceof Statement.Describe)) {
      StatementAction action = planner.interpret(statement, warning -> {});
      if (action instanceof StatementAction.Dump dump) {
        result = () -> planner.stepsOf(dump.relation());
      } else if (action instanceof StatementAction.Set set) {
        session.set(set);
      } else if (action instanceof StatementAction.Command command
          && !IGNORED_COMMANDS.contains(command.command().name().text())) {
        throw notAllowed("`" + command.command().name().text() + "`");
      }
    }
  }

  private void readSql(Span text) {
    SqlStatement statement = SqlPlanner.parse(text).statement();
    if (statement instanceof SqlStatement.Query request
        && request.mode() == SqlStatement.Mode.ROWS) {
      PlannedQuery query = planner.sql().prepare(request.query());
      result = () -> SqlSteps.of(query);
    } else if (statement instanceof SqlStatement.CreateView
        || statement instanceof SqlStatement.Drop
        || statement instanceof SqlStatement.Use) {
      planner.simulate(text);
    } else if (statement instanceof SqlStatement.SetSettings set) {
      set.settings().forEach(new SqlSettings(session.settings())::set);
    } else if ((statement instanceof SqlStatement.Ddl
            && !(statement instanceof SqlStatement.AncillaryDdl))
        || statement instanceof SqlStatement.Dml) {
      throw notAllowed("a statement that makes or changes a table");
    }
  }

  private static DurocException notAllowed(String what) {
    return Diagnostic.error(ErrorCode.FORBIDDEN, what + " is not allowed in a comparison")
        .because("it only reads the tables")
        .fix("name a step with an alias, WITH or a view")
        .toException();
  }
}
