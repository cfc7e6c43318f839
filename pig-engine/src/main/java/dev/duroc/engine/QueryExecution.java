package dev.duroc.engine;

import dev.duroc.algebra.TextOutputFormat;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.format.LoadLinter;
import dev.duroc.runtime.ExecutionContext;
import dev.duroc.runtime.Progress;
import dev.duroc.runtime.Stage;
import dev.duroc.runtime.Workers;
import dev.duroc.stage.ExecutionTrace;
import dev.duroc.stage.OutputPartitioning;
import dev.duroc.stage.PlanExecutor;
import dev.duroc.stage.pipeline.PackedRowIterator;
import dev.duroc.stage.pipeline.StageOutput;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * Plans that run together, so that what they share is worked out once. Each runs when its result is
 * asked for, and one that fails does not spoil the others. Only {@link #cancel} and {@link #close}
 * may be called from another thread.
 */
public final class QueryExecution implements AutoCloseable {
  private final List<RelNode> asWritten;
  private final List<RelNode> plans;
  private final ExecutionContext context;
  private final PlanExecutor executor;
  private final Consumer<Diagnostic> warnings;
  private final List<Runnable> atClose = new CopyOnWriteArrayList<>();
  private final Set<StageOutput> openOutputs = ConcurrentHashMap.newKeySet();

  QueryExecution(List<RelNode> plans, ExecutionContext context, ExecutionOptions options) {
    this.asWritten = plans;
    this.context = context;
    this.executor = new PlanExecutor(plans, context);
    this.plans = executor.plans();
    this.warnings = options.warnings();
  }

  /** A plan as the optimiser has left it. */
  public RelNode optimized(int plan) {
    return plans.get(plan);
  }

  /** Starts to stream the rows of a plan. */
  public ResultIterator rows(int plan) {

    return rows(executor, plan, this::giveWarnings);
  }

  private ResultIterator rows(PlanExecutor from, int plan, Runnable atEnd) {
    StageOutput output = from.rows(plans.get(plan));
    openOutputs.add(output);
    return new ResultIterator(output, PackedRowIterator.fieldsOf(plans.get(plan)), atEnd);
  }

  /** Writes the rows of a plan as PigStorage does. */
  public void write(int plan, TextOutputFormat layout, StageOutput.Parts parts) throws IOException {

    try (StageOutput output = executor.text(plans.get(plan), layout)) {
      parts.copy(output);
    }
    giveWarnings();
  }

  /** What runs the stages. */
  public Workers workers() {
    return context.workers();
  }

  /** See {@link PlanExecutor#handOver}. */
  public void handOver(
      int plan,
      @Nullable TextOutputFormat layout,
      OutputPartitioning partitioning,
      BiConsumer<Stage, ExecutionContext> runner) {
    executor.handOver(
        plans.get(plan), layout, partitioning, stage -> runner.accept(stage, context));
    giveWarnings();
  }

  /** The stages of a plan. They run, and their rows are dropped, only if {@code measured}. */
  public List<ExecutionTrace.Leg> trace(int plan, boolean measured) {
    List<ExecutionTrace.Leg> legs = executor.trace(plans.get(plan), measured);
    giveWarnings();
    return legs;
  }

  /**
   * Streams the rows that a plan has as its inputs now stand, with no new optimising and no
   * warnings. No other rows of this run may be open.
   */
  public ResultIterator rowsAfresh(int plan) {
    context.checkCancelled();
    openOutputs.clear();
    return rows(executor.afresh(), plan, () -> {});
  }

  private void giveWarnings() {
    asWritten.forEach(plan -> LoadLinter.inspect(plan, context.badValues()));
    context.takeWarnings().forEach(warnings);
  }

  Optional<Progress> progress() {
    return context.progress();
  }

  /** How many bytes have gone to disk for want of memory. */
  public long spilledBytes() {
    return context.spilledBytes();
  }

  /** Makes whatever is running, and whatever is asked for later, fail as cancelled. */
  public void cancel() {
    context.cancel();
  }

  public void whenClosed(Runnable action) {
    atClose.add(action);
  }

  @Override
  public void close() {
    cancel();
    openOutputs.forEach(StageOutput::close);
    context.close();
    atClose.forEach(Runnable::run);
  }
}
