package dev.duroc.session;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Source;
import dev.duroc.latin.preprocess.Parameters;
import dev.duroc.latin.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Grunt's commands that deal with the session itself. */
final class Commands {
  private static final String HELP =
      """
      Pig Latin   visits = LOAD 'visits.csv' USING PigStorage(',') AS (page, hits:int);
                  DUMP visits;   STORE visits INTO 'out';
      SQL         SELECT * FROM visits LIMIT 10;    (each data file here is a table)
      Looking     DESCRIBE NAME   EXPLAIN NAME   aliases
      Files       ls  cat  cd  pwd  mkdir  cp  mv  rm  rmf  copyFromLocal  copyToLocal  fs  sh
      Scripts     run SCRIPT (shares aliases)   exec SCRIPT (does not)   SET KEY VALUE
      The shell   quit   !tables   !outputformat csv   !help
      """;

  private static final Pattern PIGGYBANK = Pattern.compile("(.*/)?piggybank[^/]*\\.jar");

  private final Session session;
  private final Script script;
  private final StoreBatch stores;

  Commands(Session session, Script script, StoreBatch stores) {
    this.session = session;
    this.script = script;
    this.stores = stores;
  }

  Optional<Result> run(Statement.Command command) {
    String name = command.name().text();
    List<String> words = command.arguments().stream().map(word -> word.value()).toList();
    switch (name) {
      case "help" -> {
        return Optional.of(Text.of("help", HELP.lines().toList()));
      }
      case "set" -> {
        return set(words);
      }
      case "quit" -> script.quit();
      case "run", "exec" -> call(name, words);
      case "register" -> register(words);
      default -> throw Diagnostic.unsupported(name.toUpperCase(Locale.ROOT)).toException();
    }
    return Optional.empty();
  }

  /** Takes Pig's {@code SET key value}, and Hive's {@code SET key=value} too. */
  private Optional<Result> set(List<String> words) {
    Settings settings = session.settings();
    if (words.isEmpty()) {
      return Optional.of(Text.of("setting", settings.describeAll()));
    }
    List<String> parts =
        Splitter.onPattern(" ?= ?| ").limit(2).splitToList(String.join(" ", words));
    if (parts.size() == 1) {
      return Optional.of(Text.of("setting", List.of(settings.describe(parts.get(0)))));
    }
    session.workspace().gate().admitSetting(parts.get(0));
    settings.set(parts.get(0), parts.get(1));
    return Optional.empty();
  }

  /**
   * {@code run} shares the caller's aliases and its STOREs wait with the caller's; not {@code
   * exec}.
   */
  private void call(String command, List<String> words) {
    boolean apart = command.equals("exec");
    if (apart) {
      stores.flush();
      if (words.isEmpty()) {
        return;
      }
    }
    Map<String, List<String>> flags =
        Map.of("-param", new ArrayList<>(), "-param_file", new ArrayList<>());
    List<String> rest = words;
    for (; rest.size() > 1 && flags.containsKey(rest.get(0)); rest = rest.subList(2, rest.size())) {
      requireNonNull(flags.get(rest.get(0))).add(rest.get(1));
    }
    if (rest.size() != 1) {
      throw FileErrors.usage(command + " [-param NAME=VALUE] [-param_file FILE] SCRIPT");
    }
    Parameters parameters = script.frame().parameters().copy();
    requireNonNull(flags.get("-param_file")).forEach(file -> parameters.load(read(file)));
    requireNonNull(flags.get("-param")).forEach(parameters::define);
    Planner planner = apart ? session.newPlanner() : script.frame().planner();
    script.call(read(rest.get(0)), planner, parameters, /* flushesAtEnd= */ apart);
  }

  private Source read(String path) {
    return session.workspace().read(session.workspace().localDirectory(), path);
  }

  /** Piggybank's classes are known by name, so its jar need not even exist. */
  private void register(List<String> words) {
    if (words.isEmpty()) {
      throw FileErrors.usage("REGISTER JAR");
    }
    if (!PIGGYBANK.matcher(words.get(0)).matches()) {
      session.workspace().gate().admitCode("REGISTER");
      throw Diagnostic.unsupported("REGISTER")
          .because("Duroc cannot yet run the functions in `" + words.get(0) + "`")
          .toException();
    }
  }
}
