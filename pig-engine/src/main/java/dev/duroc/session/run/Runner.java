package dev.duroc.session.run;

import dev.duroc.command.StreamCommands;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.engine.Run;
import dev.duroc.engine.RunOptions;
import dev.duroc.runtime.Cancellation;
import dev.duroc.runtime.Workers;
import dev.duroc.session.result.ResultPlan;
import dev.duroc.session.result.Table;
import dev.duroc.storage.Inputs;
import dev.duroc.udf.RunPlugins;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * Runs the plans of one script on the session's engine, so that cancelling the script stops them.
 */
public final class Runner {
  private final SessionState session;
  private final Cancellation cancellation;
  private final Consumer<Diagnostic> warnings;

  public Runner(SessionState session, Cancellation cancellation, Consumer<Diagnostic> warnings) {
    this.session = session;
    this.cancellation = cancellation;
    Set<Diagnostic> given = ConcurrentHashMap.newKeySet();
    Set<Diagnostic> ofFiles = session.warningsOfFiles().orElse(given);
    this.warnings =
        warning -> {
          boolean ofFile = warning.code() == ErrorCode.ODD_FILE;
          if (ofFile ? ofFiles.add(warning.at(Span.NOWHERE)) : given.add(warning)) {
            warnings.accept(warning);
          }
        };
  }

  /** Reports a warning, unless this script has had the same one. */
  public void warn(Diagnostic warning) {
    warnings.accept(warning);
  }

  /** Starts a query, whose rows are computed as they are read. */
  public Table stream(ResultPlan query, List<@Nullable Object> arguments) {
    Run run = start(List.of(query.plan()), arguments);
    try {
      Iterator<@Nullable Object[]> rows =
          Guesses.tested(
              query.plan(),
              run.rows(0),
              reader -> withRun(List.of(query.plan()), arguments, reader));
      return new Table(query.origin(), query.shape().columns(), rows, cancellation, run::close);
    } catch (RuntimeException | Error e) {
      run.close();
      throw e;
    }
  }

  /** Starts some plans together, and ends their run once {@code reader} is done with it. */
  public void withRun(List<RelNode> plans, Consumer<Run> reader) {
    withRun(plans, List.of(), reader);
  }

  private void withRun(
      List<RelNode> plans, List<@Nullable Object> arguments, Consumer<Run> reader) {
    try (Run run = start(plans, arguments)) {
      reader.accept(run);
    }
  }

  public void checkNotCancelled() {
    cancellation.check();
  }

  /** Starts some plans together, in a run that the caller must close. */
  Run start(List<RelNode> plans, List<@Nullable Object> arguments) {
    return start(
        plans,
        arguments,
        session.database().inputs(),
        plugins -> session.hire(plugins, cancellation));
  }

  /** The same for plans that read only a few rows, and so are not worth sending to a cluster. */
  Run startHere(List<RelNode> plans, List<@Nullable Object> arguments) {
    return startHere(plans, arguments, session.database().inputs());
  }

  /** The same, over other files than the session's. */
  public Run startHere(List<RelNode> plans, List<@Nullable Object> arguments, Inputs inputs) {
    return start(plans, arguments, inputs, plugins -> Workers.THREADS);
  }

  private Run start(
      List<RelNode> plans,
      List<@Nullable Object> arguments,
      Inputs inputs,
      Function<@Nullable RunPlugins, Workers> workers) {
    RunPlugins plugins = session.userCode().newPlugins();
    RunOptions options =
        new RunOptions(
            inputs,
            new StreamCommands(session.workspace().hosting(), cancellation),
            session.settings().timeZone(),
            arguments,
            warnings,
            plugins,
            workers.apply(plugins));
    Run run = session.engine().start(plans, options);
    run.whenClosed(cancellation.watch(run::cancel));
    return run;
  }
}
