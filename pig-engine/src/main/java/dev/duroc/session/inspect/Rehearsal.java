package dev.duroc.session.inspect;

import com.google.common.collect.Lists;
import dev.duroc.command.StreamCommands;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.latin.Action;
import dev.duroc.latin.Alias;
import dev.duroc.latin.Salvage;
import dev.duroc.latin.parse.ScriptReader;
import dev.duroc.latin.preprocess.Parameters;
import dev.duroc.latin.syntax.Input;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.session.grunt.CommandErrors;
import dev.duroc.session.grunt.FileCommand;
import dev.duroc.session.grunt.ScriptCall;
import dev.duroc.session.plan.Planner;
import dev.duroc.session.run.SessionState;
import dev.duroc.session.workspace.Sources;
import dev.duroc.sql.Traps;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Goes through scripts as a run would, but reads no data and runs no command. It goes on after a
 * mistake, and keeps quiet about whatever fails only because of an earlier one.
 */
public final class Rehearsal implements ScriptReader.Observer {
  private static final int MOST_ERRORS = 200;

  private final SessionState session;
  private final Map<String, Diagnostic> findings = new LinkedHashMap<>();
  private final List<Action.Store> stores = new ArrayList<>();
  private final Deque<Source> callers = new ArrayDeque<>();
  private Planner planner;

  /** The names whose definitions failed, or cannot be known without running. */
  private Set<String> unknown = new HashSet<>();

  private boolean lacksCode;
  private int errors;

  Rehearsal(SessionState session, Planner planner) {
    this.session = session;
    this.planner = planner;
  }

  /** All that a rehearsal of some scripts finds, with no aliases to start from. */
  public static List<Diagnostic> check(List<Source> scripts, SessionState session) {
    Rehearsal rehearsal = new Rehearsal(session, session.newPlanner());
    Parameters guessing = session.parameters().forRehearsal(rehearsal::report);
    scripts.forEach(script -> rehearsal.walk(script, guessing));
    return rehearsal.findings();
  }

  List<Diagnostic> findings() {
    return List.copyOf(findings.values());
  }

  List<Alias> storedRelations() {
    return stores.stream().map(Action.Store::relation).toList();
  }

  @Override
  public boolean checksForPig() {
    return true;
  }

  @Override
  public void notInPig(Diagnostic warning) {
    report(warning);
  }

  /** A place is reported once, however often a macro or a second try passes it. */
  void report(Diagnostic finding) {
    String place =
        finding.span().source()
            + ":"
            + finding.span().start()
            + (finding.isWarning() ? finding.summary() : "");
    if (findings.putIfAbsent(place, finding) == null
        && !finding.isWarning()
        && ++errors == MOST_ERRORS) {
      findings.put("", Diagnostic.warning("the check stopped after " + MOST_ERRORS + " errors"));
    }
  }

  void walk(Source script, Parameters parameters) {
    if (callers.contains(script) || callers.size() > ScriptCall.DEEPEST_NESTING) {
      throw ScriptCall.tooDeep(script);
    }
    callers.push(script);
    try {
      planner.compareWithPig(this::report);
      ScriptReader reader = new ScriptReader(script, parameters, planner.macros(), this);
      while (reader.hasNext() && errors < MOST_ERRORS) {
        session.closing().check();
        step(reader, parameters);
      }
    } catch (DurocException e) {
      report(e.diagnostic());
    } finally {
      callers.pop();
    }
  }

  private void step(ScriptReader reader, Parameters parameters) {
    Statement statement;
    try {
      statement = reader.next();
    } catch (DurocException e) {
      fail(e.diagnostic(), reader);
      return;
    }
    Salvage salvage = new Salvage(statement);
    if (!Collections.disjoint(salvage.mentions(), unknown) || loadsSchemaToBeStored(salvage)) {
      giveUpOn(reader);
      tryFunctions(salvage);
      return;
    }
    try {
      Sources.requireDecoded(statement.span());
      perform(statement, parameters);
      if (statement instanceof Statement.Assign
          || statement instanceof Statement.Split
          || statement instanceof Statement.DefineFunction) {
        trust(reader);
      }
    } catch (DurocException e) {
      fail(e.diagnostic().orAt(statement.span()), reader);
      if (!Parameters.holdsGuess(reader.latestText())) {
        salvage.items().forEach(item -> tryOut(item, mistake -> true));
      }
      tryFunctions(salvage);
      if (standIn(salvage.standIns())) {
        trust(reader);
      }
    }
  }

  private void fail(Diagnostic mistake, ScriptReader reader) {
    if (!Parameters.holdsGuess(reader.latestText()) && !followsFromAnother(mistake)) {
      report(mistake);
    }
    lacksCode |= reader.latestText().matches("(?is)(IMPORT|REGISTER)\\b.*");
    giveUpOn(reader);
  }

  /** After an IMPORT or a REGISTER has failed, there is no telling which functions exist. */
  private boolean followsFromAnother(Diagnostic mistake) {
    return mistake.code() == ErrorCode.UNKNOWN_FUNCTION
        && (lacksCode || unknown.contains(mistake.span().text()));
  }

  private void giveUpOn(ScriptReader reader) {
    if (unknown.addAll(reader.latestNames()) || reader.latestText().startsWith("=>")) {
      unknown.add(Name.PREVIOUS);
    }
  }

  private void trust(ScriptReader reader) {
    reader.latestNames().forEach(unknown::remove);
    unknown.remove(Name.PREVIOUS);
  }

  private boolean loadsSchemaToBeStored(Salvage statement) {
    return statement.loads().stream()
        .anyMatch(
            load ->
                load.as().isEmpty()
                    && stores.stream()
                        .anyMatch(
                            store ->
                                (store.options().schema() || store.storer() != null)
                                    && (load.path().value() + "/")
                                        .startsWith(store.location().path() + "/")));
  }

  private void tryFunctions(Salvage salvage) {
    salvage
        .calls()
        .forEach(
            call ->
                tryOut(
                    call,
                    mistake ->
                        mistake.code() == ErrorCode.UNKNOWN_FUNCTION
                            || mistake.code() == ErrorCode.UNSUPPORTED));
  }

  private void tryOut(Input operator, Predicate<Diagnostic> matters) {
    try {
      planner.relation(operator);
    } catch (DurocException e) {
      if (matters.test(e.diagnostic()) && !followsFromAnother(e.diagnostic())) {
        report(e.diagnostic());
      }
    }
  }

  private boolean standIn(List<Statement> statements) {
    try {
      statements.forEach(statement -> planner.interpret(statement, warning -> {}));
      return !statements.isEmpty();
    } catch (DurocException e) {
      return false;
    }
  }

  private void perform(Statement statement, Parameters parameters) {
    if (statement instanceof Statement.Sql) {
      planner.rehearse(statement.span());
      Traps.nullComparisons(statement.span()).forEach(this::report);
    } else if (statement instanceof Statement.Command command && FileCommand.isOne(command)) {
      new FileCommand(command, session.workspace(), session.closing()).checkUsage();
    } else if (!(statement instanceof Statement.Describe describe
        && planner.isTable(describe.alias()))) {
      Action action = planner.interpret(statement, this::report);
      if (statement instanceof Statement.DefineCommand definition) {
        StreamCommands.unshippable(definition, session.workspace().hosting()).forEach(this::report);
      } else if (action instanceof Action.Store store) {
        stores.add(store);
      } else if (action instanceof Action.Set set) {
        session.set(set);
      } else if (action instanceof Action.Command command) {
        command(command.command(), parameters);
      }
    }
  }

  private void command(Statement.Command command, Parameters parameters) {
    String name = command.name().text();
    if (name.equals("explain") || name.equals("illustrate")) {
      new ExplainCommand(command, session).check(planner);
    } else if (name.equals("kill")) {
      throw CommandErrors.noJobs();
    } else if (name.equals("run") || (name.equals("exec") && !command.arguments().isEmpty())) {
      ScriptCall call =
          ScriptCall.of(
              command.name(),
              Lists.transform(command.arguments(), word -> word.value()),
              parameters,
              session.workspace());
      Planner outer = planner;
      Set<String> outerUnknown = unknown;
      if (name.equals("exec")) {
        planner = session.newPlanner();
        unknown = new HashSet<>();
      }
      try {
        walk(call.script(), call.parameters());
      } finally {
        planner = outer;
        unknown = outerUnknown;
      }
    }
  }
}
