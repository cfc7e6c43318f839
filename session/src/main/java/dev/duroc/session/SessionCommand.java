package dev.duroc.session;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.session.grunt.CommandErrors;
import dev.duroc.session.grunt.ScriptCall;
import dev.duroc.session.inspect.ExplainCommand;
import dev.duroc.session.plan.SessionPlanner;
import dev.duroc.session.result.Result;
import dev.duroc.session.result.TextResult;
import dev.duroc.session.run.PlanRunner;
import dev.duroc.session.run.SessionState;
import dev.duroc.session.store.StoreBatch;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Executes a Grunt command that acts on the session itself. */
final class SessionCommand {
  private static final String HELP =
      """
      Pig Latin   visits = LOAD 'visits.csv' USING PigStorage(',') AS (page, hits:int);
                  DUMP visits;   STORE visits INTO 'out';
      SQL         SELECT * FROM visits LIMIT 10;    (each data file here is a table)
                  CREATE TABLE ...   INSERT ...   SHOW TABLES   top = SELECT ...;
      Looking     DESCRIBE NAME   EXPLAIN NAME   ILLUSTRATE NAME   TRANSLATE NAME
      More help   help FOREACH   help SUBSTRING    (or any function of either language)
      Files       ls  cat  cd  pwd  mkdir  cp  mv  rm  rmf  copyFromLocal  copyToLocal  fs  sh
      Scripts     run SCRIPT (shares aliases)   exec SCRIPT (does not)   SET KEY VALUE
      The shell   aliases   history   clear   quit   !tables   !outputformat csv   !help
                  Tab completes, Ctrl-C stops a statement, Ctrl-R searches the history
      """;

  private final Statement.Command command;
  private final List<String> words;
  private final SessionState session;
  private final ScriptExecution script;
  private final StoreBatch stores;
  private final PlanRunner runner;

  SessionCommand(
      Statement.Command command,
      SessionState session,
      ScriptExecution script,
      StoreBatch stores,
      PlanRunner runner) {
    this.runner = runner;
    this.command = command;
    this.words = command.arguments().stream().map(word -> word.value()).toList();
    this.session = session;
    this.script = script;
    this.stores = stores;
  }

  Optional<Result> run() {
    return switch (command.name().text()) {
      case "help" -> Optional.of(TextResult.of("help", help()));
      case "aliases" ->
          Optional.of(TextResult.of("aliases", List.of("aliases: " + planner().names())));
      case "explain", "illustrate" ->
          new ExplainCommand(command, session)
              .run(planner(), script.frame().parameters(), stores, runner);
      case "history" -> Optional.of(TextResult.of("statement", history()));
      case "clear" -> Optional.of(TextResult.clearingScreen());
      case "kill" -> throw CommandErrors.noJobs();
      case "set" -> Optional.of(TextResult.of("setting", session.settings().describe(words)));
      default -> {
        runControlCommand();
        yield Optional.empty();
      }
    };
  }

  private void runControlCommand() {
    switch (command.name().text()) {
      case "quit" -> script.quit();
      case "run" -> call(planner(), /* flushesAtEnd= */ false);
      case "exec" -> {
        stores.flush();
        if (!words.isEmpty()) {
          call(session.newPlanner(), /* flushesAtEnd= */ true);
        }
      }
      default -> throw Diagnostic.unsupported("`" + command.name() + "`").toException();
    }
  }

  private void call(SessionPlanner planner, boolean flushesAtEnd) {
    ScriptCall call =
        ScriptCall.of(command.name(), words, script.frame().parameters(), session.workspace());
    script.call(call.script(), planner, call.parameters(), flushesAtEnd);
  }

  private List<String> help() {
    return words.isEmpty()
        ? HELP.lines().toList()
        : FunctionHelp.about(words.get(0), command.arguments().get(0).span());
  }

  private List<String> history() {
    boolean numbered = words.isEmpty();
    if (!numbered && !words.equals(List.of("-n"))) {
      throw CommandErrors.usage("history [-n]");
    }
    List<String> statements = planner().history();
    return IntStream.range(0, statements.size())
        .mapToObj(i -> (numbered ? (i + 1) + "   " : "") + statements.get(i))
        .toList();
  }

  private SessionPlanner planner() {
    return script.frame().planner();
  }
}
