package dev.duroc.session;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.latin.syntax.Statement;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides what each statement of a script does, but for the {@link FileCommand}s. */
final class Statements {
  private final Script script;
  private final Runner runner;
  private final StoreBatch stores;
  private final Commands commands;
  private final Arguments arguments;

  Statements(
      Session session,
      Script script,
      Runner runner,
      StoreBatch stores,
      List<@Nullable String> arguments) {
    this.script = script;
    this.runner = runner;
    this.stores = stores;
    this.commands = new Commands(session, script, stores);
    this.arguments = new Arguments(arguments);
  }

  Optional<Result> run(Statement statement) {
    Planner planner = script.frame().planner();
    if (statement instanceof Statement.Command command) {
      return commands.run(command);
    } else if (statement instanceof Statement.Sql) {
      stores.flush();
      return show(planner.query(statement.span()));
    }
    throw Diagnostic.unsupported("Pig Latin").toException();
  }

  private Optional<Result> show(ResultPlan plan) {
    return Optional.of(runner.stream(plan, arguments.readAs(plan.arguments())));
  }
}
