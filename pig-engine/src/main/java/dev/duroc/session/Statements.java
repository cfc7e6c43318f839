package dev.duroc.session;

import dev.duroc.diagnostic.Span;
import dev.duroc.latin.Action;
import dev.duroc.latin.syntax.Statement;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Does what each statement of a script asks, but for the {@link FileCommand}s. */
final class Statements {
  private final Session session;
  private final Script script;
  private final Runner runner;
  private final StoreBatch stores;
  private final Arguments arguments;

  Statements(
      Session session,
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
      stores.flush();
      return Optional.of(sql(statement.span(), planner));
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
      return new SessionCommand(command.command(), session, script, stores).run();
    } else if (action instanceof Action.Store store) {
      stores.add(store);
    } else if (action instanceof Action.Set set) {
      session.set(set.key().value(), set.value().value());
    } else if (!(action instanceof Action.None)) {
      throw new IllegalStateException("nothing performs " + action);
    }
    return Optional.empty();
  }

  private Result sql(Span text, Planner planner) {
    SqlPrefix prefix = SqlPrefix.of(text).orElse(null);
    if (prefix == null) {
      ResultPlan query = planner.query(text);
      return runner.stream(query, arguments.readAs(query.shape().arguments()));
    }
    return switch (prefix.word()) {
      case "EXPLAIN" -> Descriptions.explain(planner.query(prefix.query()).plan());
      case "DESCRIBE" ->
          Descriptions.describe(planner.query(prefix.query()).shape().columns(), planner.types());
      default -> Text.of("script", planner.translate(prefix.query(), null).lines().toList());
    };
  }
}
