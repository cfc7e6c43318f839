package dev.duroc.session.inspect;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.explain.Step;
import dev.duroc.latin.Alias;
import dev.duroc.latin.preprocess.Parameters;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.session.grunt.CommandErrors;
import dev.duroc.session.grunt.FileActions;
import dev.duroc.session.grunt.ScriptCall;
import dev.duroc.session.plan.Planner;
import dev.duroc.session.result.Result;
import dev.duroc.session.result.Text;
import dev.duroc.session.run.Insights;
import dev.duroc.session.run.Runner;
import dev.duroc.session.run.SessionState;
import dev.duroc.session.store.StoreBatch;
import dev.duroc.session.workspace.Workspace;
import dev.duroc.statement.PlanFormat;
import dev.duroc.storage.Entry;
import dev.duroc.storage.FilePath;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Grunt's EXPLAIN and ILLUSTRATE: of an alias, of the STOREs that are waiting, or of a whole
 * script.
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

  /** Fails if the alias is unknown, and does no more. */
  void check(Planner planner) {
    if (script == null && alias != null) {
      planner.stepsOf(alias);
    }
  }

  public Optional<Result> run(
      Planner planner, Parameters parameters, StoreBatch stores, Runner runner) {
    List<List<Step>> subjects = subjects(planner, parameters, stores.waitingRelations());
    if (illustrates || analyzes) {
      // These read files, which a STORE that is waiting may be about to write.
      stores.flush();
    }
    Insights insights = new Insights(runner, List.of());
    if (illustrates) {
      return Optional.of(insights.illustrate(subjects.stream().flatMap(List::stream).toList()));
    }
    List<InputStream> plans =
        subjects.stream()
            .map(steps -> insights.explain(steps, format, analyzes).content())
            .toList();
    InputStream text = new SequenceInputStream(Collections.enumeration(plans));
    if (out == null) {
      return Optional.of(new Text("plan", text));
    }
    Workspace workspace = session.workspace();
    FilePath target = workspace.storage().resolve(workspace.localDirectory(), out);
    boolean folder = workspace.storage().find(target).filter(Entry::isDirectory).isPresent();
    new FileActions(workspace, session.closing())
        .save(text, folder ? target.child("plan.txt") : target);
    return Optional.empty();
  }

  /** The steps that lead to each relation that is asked about. */
  private List<List<Step>> subjects(Planner current, Parameters parameters, List<Alias> waiting) {
    Planner planner = current;
    List<Alias> stored = waiting;
    if (script != null) {
      planner = session.newPlanner();
      List<String> words =
          ImmutableList.<String>builder().addAll(parameterFlags).add(script).build();
      ScriptCall call = ScriptCall.of(command.name(), words, parameters, session.workspace());
      Rehearsal rehearsal = new Rehearsal(session, planner);
      rehearsal.walk(call.script(), call.parameters());
      for (Diagnostic finding : rehearsal.findings()) {
        if (!finding.isWarning()) {
          throw finding.toException();
        }
      }
      stored = rehearsal.storedRelations();
    }
    return alias != null || stored.isEmpty()
        ? List.of(
            planner.stepsOf(requireNonNullElse(alias, new Name(command.span(), Name.PREVIOUS))))
        : stored.stream().map(planner::stepsOf).toList();
  }
}
