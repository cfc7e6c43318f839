package dev.duroc.engine;

import dev.duroc.algebra.GivenRows;
import dev.duroc.algebra.Plans;
import dev.duroc.algebra.TextLayout;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.format.LoadTraps;
import dev.duroc.runtime.Progress;
import dev.duroc.runtime.RunContext;
import dev.duroc.stage.Commands;
import dev.duroc.stage.Output;
import dev.duroc.stage.Planner;
import dev.duroc.stage.Trace;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.calcite.rel.RelNode;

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
  private final Commands commands;
  private final Consumer<Diagnostic> warnings;
  private final Consumer<Run> onClose;
  private final Set<Output> openOutputs = ConcurrentHashMap.newKeySet();

  Run(List<RelNode> plans, RunContext context, RunOptions options, Consumer<Run> onClose) {
    this.asWritten = plans;
    this.context = context;
    this.commands = options.commands();
    this.planner = new Planner(plans, context, options.commands());
    this.plans = planner.plans();
    this.warnings = options.warnings();
    this.onClose = onClose;
  }

  /** A plan as the optimiser has left it. */
  public RelNode optimized(int plan) {
    return plans.get(plan);
  }

  /** Starts to stream the rows of a plan. */
  public Rows rows(int plan) {

    Output output = planner.rows(plans.get(plan));
    openOutputs.add(output);
    return new Rows(output, plans.get(plan).getRowType(), this::giveWarnings);
  }

  /** Writes the rows of a plan as PigStorage does. */
  public void write(int plan, TextLayout layout, Output.Parts parts) throws IOException {

    try (Output output = planner.text(plans.get(plan), layout)) {
      output.writeTo(parts);
    }
    giveWarnings();
  }

  /** The stages of a plan. They run, and their rows are dropped, only if {@code measured}. */
  public List<Trace.Leg> trace(int plan, boolean measured) {
    List<Trace.Leg> legs = planner.trace(plans.get(plan), measured);
    giveWarnings();
    return legs;
  }

  /**
   * Optimises one more plan, and gives a test of whether it has any row as its {@link GivenRows}
   * then stand. Nothing else of this run may be running at the time.
   */
  public BooleanSupplier trial(RelNode plan) {
    Planner own =
        new Planner(
            List.of(
                Plans.project(plan, List.of(plan.getCluster().getRexBuilder().makeLiteral(true)))),
            context,
            commands);
    return () -> own.hasRows(own.plans().get(0));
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

  @Override
  public void close() {
    cancel();
    openOutputs.forEach(Output::close);
    context.close();
    onClose.accept(this);
  }
}
