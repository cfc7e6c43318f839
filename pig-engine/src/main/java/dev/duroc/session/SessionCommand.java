package dev.duroc.session;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Source;
import dev.duroc.latin.preprocess.Parameters;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One of Grunt's commands that deal with the session itself. */
final class SessionCommand {
  private static final String HELP =
      """
      Pig Latin   visits = LOAD 'visits.csv' USING PigStorage(',') AS (page, hits:int);
                  DUMP visits;   STORE visits INTO 'out';
      SQL         SELECT * FROM visits LIMIT 10;    (each data file here is a table)
      Looking     DESCRIBE NAME   EXPLAIN NAME   TRANSLATE SELECT ...   aliases
      Files       ls  cat  cd  pwd  mkdir  cp  mv  rm  rmf  copyFromLocal  copyToLocal  fs  sh
      Scripts     run SCRIPT (shares aliases)   exec SCRIPT (does not)   SET KEY VALUE
      The shell   quit   !tables   !outputformat csv   !help
      """;

  private final Statement.Command command;
  private final List<String> words;
  private final Session session;
  private final Script script;
  private final StoreBatch stores;

  SessionCommand(Statement.Command command, Session session, Script script, StoreBatch stores) {
    this.command = command;
    this.words = command.arguments().stream().map(word -> word.value()).toList();
    this.session = session;
    this.script = script;
    this.stores = stores;
  }

  Optional<Result> run() {
    return switch (command.name().text()) {
      case "help" -> Optional.of(Text.of("help", HELP.lines().toList()));
      case "aliases" -> Optional.of(Text.of("aliases", List.of("aliases: " + planner().aliases())));
      case "explain" -> Optional.of(Descriptions.explain(planner().planOf(explained())));
      case "set" -> Optional.of(Text.of("setting", session.settings().describe(words)));
      default -> {
        steer();
        yield Optional.empty();
      }
    };
  }

  private void steer() {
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

  private Name explained() {
    List<String> names = words.stream().filter(word -> !word.equals("-brief")).toList();
    if (names.isEmpty()) {
      return new Name(command.span(), Name.PREVIOUS);
    } else if (names.get(0).startsWith("-")) {
      throw Diagnostic.unsupported("`EXPLAIN " + names.get(0) + "`").toException();
    } else if (names.size() > 1) {
      throw FileErrors.usage("EXPLAIN NAME");
    }
    return new Name(command.arguments().get(words.indexOf(names.get(0))).span(), names.get(0));
  }

  /** A flag beats a file of parameters wherever it stands, and neither outlasts the call. */
  private void call(Planner planner, boolean flushesAtEnd) {
    Parameters parameters = script.frame().parameters().copy();
    List<String> assignments = new ArrayList<>();
    int next = 0;
    for (; next + 1 < words.size() && words.get(next).matches("-param(_file)?"); next += 2) {
      if (words.get(next).equals("-param")) {
        assignments.add(words.get(next + 1));
      } else {
        parameters.load(read(words.get(next + 1)));
      }
    }
    if (next != words.size() - 1) {
      throw FileErrors.usage(command.name() + " [-param NAME=VALUE] [-param_file FILE] SCRIPT");
    }
    assignments.forEach(parameters::define);
    script.call(read(words.get(next)), planner, parameters, flushesAtEnd);
  }

  private Source read(String path) {
    return session.workspace().read(session.workspace().localDirectory(), path);
  }

  private Planner planner() {
    return script.frame().planner();
  }
}
