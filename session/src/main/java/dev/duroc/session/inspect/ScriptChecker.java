package dev.duroc.session.inspect;

import com.google.common.collect.Lists;
import dev.duroc.command.StreamCommands;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.latin.AliasPlan;
import dev.duroc.latin.ErrorRecovery;
import dev.duroc.latin.StatementAction;
import dev.duroc.latin.parse.ScriptReader;
import dev.duroc.latin.preprocess.ScriptParameters;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.OperatorInput;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.session.grunt.CommandErrors;
import dev.duroc.session.grunt.FileCommand;
import dev.duroc.session.grunt.ScriptCall;
import dev.duroc.session.plan.SessionPlanner;
import dev.duroc.session.run.SessionState;
import dev.duroc.session.workspace.SourceReader;
import dev.duroc.sql.QueryLinter;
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
public final class ScriptChecker implements ScriptReader.Observer {
  private static final int MOST_ERRORS = 200;

  private final SessionState session;
  private final Map<String, Diagnostic> findings = new LinkedHashMap<>();
  private final List<StatementAction.Store> stores = new ArrayList<>();
  private final Deque<Source> callers = new ArrayDeque<>();
  private SessionPlanner executor;

  /** The names whose definitions failed, or cannot be known without running. */
  private Set<String> unknown = new HashSet<>();

  private boolean lacksCode;
  private int errors;

  ScriptChecker(SessionState session, SessionPlanner executor) {
    this.session = session;
    this.executor = executor;
  }

  /** All that a rehearsal of some scripts finds, with no aliases to start from. */
  public static List<Diagnostic> check(List<Source> scripts, SessionState session) {
    ScriptChecker scriptChecker = new ScriptChecker(session, session.newPlanner());
    ScriptParameters guessing = session.parameters().forRehearsal(scriptChecker::report);
    scripts.forEach(script -> scriptChecker.walk(script, guessing));
    return scriptChecker.findings();
  }

  List<Diagnostic> findings() {
    return List.copyOf(findings.values());
  }

  List<AliasPlan> storedRelations() {
    return stores.stream().map(StatementAction.Store::relation).toList();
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

  void walk(Source script, ScriptParameters parameters) {
    if (callers.contains(script) || callers.size() > ScriptCall.DEEPEST_NESTING) {
      throw ScriptCall.tooDeep(script);
    }
    callers.push(script);
    try {
      executor.compareWithPig(this::report);
      ScriptReader reader = new ScriptReader(script, parameters, executor.macros(), this);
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

  private void step(ScriptReader reader, ScriptParameters parameters) {
    Statement statement;
    try {
      statement = reader.next();
    } catch (DurocException e) {
      fail(e.diagnostic(), reader);
      return;
    }
    ErrorRecovery errorRecovery = new ErrorRecovery(statement);
    if (!Collections.disjoint(errorRecovery.mentions(), unknown)
        || loadsSchemaToBeStored(errorRecovery)) {
      giveUpOn(reader);
      tryFunctions(errorRecovery);
      return;
    }
    try {
      SourceReader.requireDecoded(statement.span());
      perform(statement, parameters);
      if (statement instanceof Statement.Assign
          || statement instanceof Statement.Split
          || statement instanceof Statement.DefineFunction) {
        trust(reader);
      }
    } catch (DurocException e) {
      fail(e.diagnostic().orAt(statement.span()), reader);
      if (!ScriptParameters.holdsGuess(reader.latestText())) {
        errorRecovery.items().forEach(item -> tryOut(item, mistake -> true));
      }
      tryFunctions(errorRecovery);
      if (standIn(errorRecovery.standIns())) {
        trust(reader);
      }
    }
  }

  private void fail(Diagnostic mistake, ScriptReader reader) {
    if (!ScriptParameters.holdsGuess(reader.latestText()) && !followsFromAnother(mistake)) {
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

  private boolean loadsSchemaToBeStored(ErrorRecovery statement) {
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

  private void tryFunctions(ErrorRecovery errorRecovery) {
    errorRecovery
        .calls()
        .forEach(
            call ->
                tryOut(
                    call,
                    mistake ->
                        mistake.code() == ErrorCode.UNKNOWN_FUNCTION
                            || mistake.code() == ErrorCode.UNSUPPORTED));
  }

  private void tryOut(OperatorInput operator, Predicate<Diagnostic> matters) {
    try {
      executor.relation(operator);
    } catch (DurocException e) {
      if (matters.test(e.diagnostic()) && !followsFromAnother(e.diagnostic())) {
        report(e.diagnostic());
      }
    }
  }

  private boolean standIn(List<Statement> statements) {
    try {
      statements.forEach(statement -> executor.interpret(statement, warning -> {}));
      return !statements.isEmpty();
    } catch (DurocException e) {
      return false;
    }
  }

  private void perform(Statement statement, ScriptParameters parameters) {
    if (statement instanceof Statement.Sql) {
      executor.rehearse(statement.span());
      QueryLinter.nullComparisons(statement.span()).forEach(this::report);
    } else if (statement instanceof Statement.Command command && FileCommand.isOne(command)) {
      new FileCommand(command, session.workspace(), session.closing()).checkUsage();
    } else if (!(statement instanceof Statement.Describe describe
        && executor.isTable(describe.alias()))) {
      StatementAction action = executor.interpret(statement, this::report);
      if (statement instanceof Statement.DefineCommand definition) {
        StreamCommands.unshippable(definition, session.workspace().hosting()).forEach(this::report);
      } else if (action instanceof StatementAction.Store store) {
        stores.add(store);
      } else if (action instanceof StatementAction.Set set) {
        session.set(set);
      } else if (action instanceof StatementAction.Command command) {
        command(command.command(), parameters);
      }
    }
  }

  private void command(Statement.Command command, ScriptParameters parameters) {
    String name = command.name().text();
    if (name.equals("explain") || name.equals("illustrate")) {
      new ExplainCommand(command, session).check(executor);
    } else if (name.equals("kill")) {
      throw CommandErrors.noJobs();
    } else if (name.equals("run") || (name.equals("exec") && !command.arguments().isEmpty())) {
      ScriptCall call =
          ScriptCall.of(
              command.name(),
              Lists.transform(command.arguments(), word -> word.value()),
              parameters,
              session.workspace());
      SessionPlanner outer = executor;
      Set<String> outerUnknown = unknown;
      if (name.equals("exec")) {
        executor = session.newPlanner();
        unknown = new HashSet<>();
      }
      try {
        walk(call.script(), call.parameters());
      } finally {
        executor = outer;
        unknown = outerUnknown;
      }
    }
  }
}
