package dev.duroc.session;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.storage.Entry;
import dev.duroc.storage.FilePath;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Grunt's EXPLAIN: of an alias, of the STOREs that are waiting, or of a whole script. */
final class ExplainCommand {
  private static final String USAGE =
      "EXPLAIN [-script FILE] [-out PATH] [-brief] [-dot|-xml] [-param NAME=VALUE] [-param_file FILE] [NAME]";

  private final Statement.Command command;
  private final Session session;
  private final List<String> parameterFlags = new ArrayList<>();
  private Function<RelNode, Text> layout = Descriptions::explain;
  private @Nullable String script;
  private @Nullable String out;
  private @Nullable Name alias;

  ExplainCommand(Statement.Command command, Session session) {
    this.command = command;
    this.session = session;
    for (int i = 0; i < command.arguments().size(); i++) {
      String word = wordAt(i);
      switch (word.toLowerCase(Locale.ROOT)) {
        case "-brief" -> {}
        case "-dot" -> layout = Descriptions::explainAsDot;
        case "-xml" -> layout = Descriptions::explainAsXml;
        case "-script" -> script = wordAt(++i);
        case "-out" -> out = wordAt(++i);
        case "-param", "-param_file" -> parameterFlags.addAll(List.of(word, wordAt(++i)));
        default -> {
          if (word.startsWith("-") || alias != null) {
            throw FileErrors.usage(USAGE);
          }
          alias = new Name(command.arguments().get(i).span(), word);
        }
      }
    }
  }

  private String wordAt(int index) {
    if (index >= command.arguments().size()) {
      throw FileErrors.usage(USAGE);
    }
    return command.arguments().get(index).value();
  }

  /** Fails if the alias is unknown, and does no more. */
  void check(Planner planner) {
    if (script == null && alias != null) {
      planner.planOf(alias);
    }
  }

  Optional<Result> run(Script.Frame frame, List<RelNode> waiting) {
    Planner planner = frame.planner();
    List<RelNode> plans = waiting;
    if (script != null) {
      planner = session.newPlanner();
      List<String> words =
          ImmutableList.<String>builder().addAll(parameterFlags).add(script).build();
      ScriptCall call =
          ScriptCall.of(command.name(), words, frame.parameters(), session.workspace());
      Rehearsal rehearsal = new Rehearsal(session, planner);
      rehearsal.walk(call.script(), call.parameters());
      for (Diagnostic finding : rehearsal.findings()) {
        if (!finding.isWarning()) {
          throw finding.toException();
        }
      }
      plans = rehearsal.storedPlans();
    }
    if (alias != null || plans.isEmpty()) {
      plans =
          List.of(
              planner.planOf(requireNonNullElse(alias, new Name(command.span(), Name.PREVIOUS))));
    }
    Runner runner = new Runner(session, session.closing(), warning -> {});
    InputStream text =
        new SequenceInputStream(
            Collections.enumeration(
                plans.stream().map(runner::optimized).map(layout).map(Text::content).toList()));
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
}
