package dev.duroc.session.inspect;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.explain.SourceStep;
import dev.duroc.latin.AliasPlan;
import dev.duroc.latin.preprocess.ScriptParameters;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.session.grunt.CommandErrors;
import dev.duroc.session.grunt.FileOperations;
import dev.duroc.session.grunt.ScriptCall;
import dev.duroc.session.plan.SessionPlanner;
import dev.duroc.session.result.Result;
import dev.duroc.session.result.TextResult;
import dev.duroc.session.run.ExplainRunner;
import dev.duroc.session.run.PlanRunner;
import dev.duroc.session.run.SessionState;
import dev.duroc.session.store.StoreBatch;
import dev.duroc.session.workspace.Workspace;
import dev.duroc.sqlparser.tree.PlanFormat;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Grunt's EXPLAIN and ILLUSTRATE, applied to an alias, to the pending STOREs or to a whole script.
 */
public final class ExplainCommand {
  private static final String PARAMETERS = " [-param NAME=VALUE] [-param_file FILE] [NAME]";
  private static final String EXPLAIN =
      "EXPLAIN [ANALYZE] [-dot|-json|-xml] [-script FILE] [-out PATH] [-brief]" + PARAMETERS;
  private static final String ILLUSTRATE = "ILLUSTRATE [-script FILE]" + PARAMETERS;

  private final Statement.Command command;
  private final SessionState session;
  private final List<String> parameterFlags = new ArrayList<>();
  private final boolean illustrates;
  private PlanFormat format = PlanFormat.TEXT;
  private boolean analyzes;
  private @Nullable String script;
  private @Nullable String out;
  private @Nullable Name alias;

  public ExplainCommand(Statement.Command command, SessionState session) {
    this.command = command;
    this.session = session;
    illustrates = command.name().text().equals("illustrate");
    for (int i = 0; i < command.arguments().size(); i++) {
      String word = wordAt(i);
      boolean keyword = i + 1 < command.arguments().size() && word.equalsIgnoreCase("analyze");
      switch (keyword ? "-analyze" : word.toLowerCase(Locale.ROOT)) {
        case "-brief" -> {}
        case "-analyze" -> analyzes = true;
        case "-dot" -> format = PlanFormat.DOT;
        case "-json" -> format = PlanFormat.JSON;
        case "-xml" -> format = PlanFormat.XML;
        case "-script" -> script = wordAt(++i);
        case "-out" -> out = wordAt(++i);
        case "-param", "-param_file" -> parameterFlags.addAll(List.of(word, wordAt(++i)));
        default -> {
          if (word.startsWith("-") || alias != null) {
            throw usage();
          }
          alias = new Name(command.arguments().get(i).span(), word);
        }
      }
    }
    if (illustrates && (analyzes || format != PlanFormat.TEXT || out != null)) {
      throw usage();
    }
  }

  private DurocException usage() {
    return CommandErrors.usage(illustrates ? ILLUSTRATE : EXPLAIN);
  }

  private String wordAt(int index) {
    if (index >= command.arguments().size()) {
      throw usage();
    }
    return command.arguments().get(index).value();
  }

  /** Checks only that the alias exists. */
  void check(SessionPlanner planner) {
    if (script == null && alias != null) {
      planner.stepsOf(alias);
    }
  }

  public Optional<Result> run(
      SessionPlanner planner, ScriptParameters parameters, StoreBatch stores, PlanRunner runner) {
    List<List<SourceStep>> subjects = subjects(planner, parameters, stores.pendingRelations());
    if (illustrates || analyzes) {
      // These read files that a pending STORE may be about to write.
      stores.flush();
    }
    ExplainRunner explainRunner = new ExplainRunner(runner);
    if (illustrates) {
      return Optional.of(
          explainRunner.illustrate(subjects.stream().flatMap(List::stream).toList()));
    }
    List<InputStream> plans =
        subjects.stream()
            .map(steps -> explainRunner.explain(steps, format, analyzes).content())
            .toList();
    InputStream text = new SequenceInputStream(Collections.enumeration(plans));
    if (out == null) {
      return Optional.of(new TextResult("plan", text));
    }
    Workspace workspace = session.workspace();
    FilePath target = workspace.storage().resolve(workspace.localDirectory(), out);
    boolean folder = workspace.storage().find(target).filter(FileEntry::isDirectory).isPresent();
    new FileOperations(workspace, session.closeToken())
        .save(text, folder ? target.child("plan.txt") : target);
    return Optional.empty();
  }

  /** The steps that produce each relation to be explained or illustrated. */
  private List<List<SourceStep>> subjects(
      SessionPlanner current, ScriptParameters parameters, List<AliasPlan> pending) {
    SessionPlanner planner = current;
    List<AliasPlan> stored = pending;
    if (script != null) {
      planner = session.newPlanner();
      List<String> words =
          ImmutableList.<String>builder().addAll(parameterFlags).add(script).build();
      ScriptCall call = ScriptCall.of(command.name(), words, parameters, session.workspace());
      ScriptChecker checker = new ScriptChecker(session, planner);
      checker.walk(call.script(), call.parameters());
      for (Diagnostic finding : checker.findings()) {
        if (!finding.isWarning()) {
          throw finding.toException();
        }
      }
      stored = checker.storedRelations();
    }
    return alias != null || stored.isEmpty()
        ? List.of(
            planner.stepsOf(requireNonNullElse(alias, new Name(command.span(), Name.PREVIOUS))))
        : stored.stream().map(planner::stepsOf).toList();
  }
}
