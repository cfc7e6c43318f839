package dev.duroc.engine;

import dev.duroc.algebra.TextLayout;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.format.LoadTraps;
import dev.duroc.runtime.Progress;
import dev.duroc.runtime.RunContext;
import dev.duroc.runtime.Stage;
import dev.duroc.runtime.Workers;
import dev.duroc.stage.Output;
import dev.duroc.stage.PackedRows;
import dev.duroc.stage.Parting;
import dev.duroc.stage.Planner;
import dev.duroc.stage.Trace;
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
public final class Run implements AutoCloseable {
  private final List<RelNode> asWritten;
  private final List<RelNode> plans;
  private final RunContext context;
  private final Planner planner;
  private final Consumer<Diagnostic> warnings;
  private final List<Runnable> atClose = new CopyOnWriteArrayList<>();
  private final Set<Output> openOutputs = ConcurrentHashMap.newKeySet();

  Run(List<RelNode> plans, RunContext context, RunOptions options) {
    this.asWritten = plans;
    this.context = context;
    this.planner = new Planner(plans, context);
    this.plans = planner.plans();
    this.warnings = options.warnings();
  }

  /** A plan as the optimiser has left it. */
  public RelNode optimized(int plan) {
    return plans.get(plan);
  }

  /** Starts to stream the rows of a plan. */
  public Rows rows(int plan) {

    return rows(planner, plan, this::giveWarnings);
  }

  private Rows rows(Planner from, int plan, Runnable atEnd) {
    Output output = from.rows(plans.get(plan));
    openOutputs.add(output);
    return new Rows(output, PackedRows.fieldsOf(plans.get(plan)), atEnd);
  }

  /** Writes the rows of a plan as PigStorage does. */
  public void write(int plan, TextLayout layout, Output.Parts parts) throws IOException {

    try (Output output = planner.text(plans.get(plan), layout)) {
      parts.copy(output);
    }
    giveWarnings();
  }

  /** What runs the stages. */
  public Workers workers() {
    return context.workers();
  }

  /** See {@link Planner#handOver}. */
  public void handOver(
      int plan,
      @Nullable TextLayout layout,
      Parting parting,
      BiConsumer<Stage, RunContext> runner) {
    planner.handOver(plans.get(plan), layout, parting, stage -> runner.accept(stage, context));
    giveWarnings();
  }

  /** The stages of a plan. They run, and their rows are dropped, only if {@code measured}. */
  public List<Trace.Leg> trace(int plan, boolean measured) {
    List<Trace.Leg> legs = planner.trace(plans.get(plan), measured);
    giveWarnings();
    return legs;
  }

  /**
   * Streams the rows that a plan has as its inputs now stand, with no new optimising and no
   * warnings. No other rows of this run may be open.
   */
  public Rows rowsAfresh(int plan) {
    context.checkCancelled();
    openOutputs.clear();
    return rows(planner.afresh(), plan, () -> {});
  }

  private void giveWarnings() {
    asWritten.forEach(plan -> LoadTraps.inspect(plan, context.badValues()));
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
    openOutputs.forEach(Output::close);
    context.close();
    atClose.forEach(Runnable::run);
  }
}
