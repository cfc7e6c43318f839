package dev.duroc.session.run;

import dev.duroc.command.StreamCommands;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.engine.ExecutionOptions;
import dev.duroc.engine.QueryExecution;
import dev.duroc.runtime.CancellationToken;
import dev.duroc.runtime.Workers;
import dev.duroc.session.result.ResultPlan;
import dev.duroc.session.result.RowsResult;
import dev.duroc.storage.fs.InputFiles;
import dev.duroc.udf.ExecutionPlugins;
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
public final class PlanRunner {
  private final SessionState session;
  private final CancellationToken cancellation;
  private final Consumer<Diagnostic> warnings;

  public PlanRunner(
      SessionState session, CancellationToken cancellation, Consumer<Diagnostic> warnings) {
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
  public RowsResult stream(ResultPlan query, List<@Nullable Object> arguments) {
    QueryExecution execution = start(List.of(query.plan()), arguments);
    try {
      Iterator<@Nullable Object[]> rows =
          InferredTypeCheck.tested(
              query.plan(),
              execution.rows(0),
              reader -> withRun(List.of(query.plan()), arguments, reader));
      return new RowsResult(
          query.origin(), query.signature().columns(), rows, cancellation, execution::close);
    } catch (RuntimeException | Error e) {
      execution.close();
      throw e;
    }
  }

  /** Starts some plans together, and ends their run once {@code reader} is done with it. */
  public void withRun(List<RelNode> plans, Consumer<QueryExecution> reader) {
    withRun(plans, List.of(), reader);
  }

  private void withRun(
      List<RelNode> plans, List<@Nullable Object> arguments, Consumer<QueryExecution> reader) {
    try (QueryExecution execution = start(plans, arguments)) {
      reader.accept(execution);
    }
  }

  public void checkNotCancelled() {
    cancellation.check();
  }

  /** Starts some plans together, in a run that the caller must close. */
  QueryExecution start(List<RelNode> plans, List<@Nullable Object> arguments) {
    return start(
        plans,
        arguments,
        session.database().inputs(),
        plugins -> session.hire(plugins, cancellation));
  }

  /** The same for plans that read only a few rows, and so are not worth sending to a cluster. */
  QueryExecution startHere(List<RelNode> plans, List<@Nullable Object> arguments) {
    return startHere(plans, arguments, session.database().inputs());
  }

  /** The same, over other files than the session's. */
  public QueryExecution startHere(
      List<RelNode> plans, List<@Nullable Object> arguments, InputFiles inputs) {
    return start(plans, arguments, inputs, plugins -> Workers.THREADS);
  }

  private QueryExecution start(
      List<RelNode> plans,
      List<@Nullable Object> arguments,
      InputFiles inputs,
      Function<@Nullable ExecutionPlugins, Workers> workers) {
    ExecutionPlugins plugins = session.userCode().newPlugins();
    ExecutionOptions options =
        new ExecutionOptions(
            inputs,
            new StreamCommands(session.workspace().hosting(), cancellation),
            session.settings().timeZone(),
            arguments,
            warnings,
            plugins,
            workers.apply(plugins));
    QueryExecution execution = session.engine().start(plans, options);
    execution.whenClosed(cancellation.watch(execution::cancel));
    return execution;
  }
}
