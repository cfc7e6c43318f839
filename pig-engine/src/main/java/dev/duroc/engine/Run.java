package dev.duroc.engine;

import dev.duroc.algebra.TextLayout;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.runtime.RunContext;
import dev.duroc.stage.Output;
import dev.duroc.stage.Planner;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.calcite.rel.RelNode;

/**
 * Plans that run together, so that what they share is worked out once. Each runs when its result is
 * asked for, and one that fails does not spoil the others. Only {@link #cancel} and {@link #close}
 * may be called from another thread.
 */
public final class Run implements AutoCloseable {
  private final List<RelNode> plans;
  private final RunContext context;
  private final Planner planner;
  private final Consumer<Diagnostic> warnings;
  private final Consumer<Run> onClose;
  private final Set<Output> openOutputs = ConcurrentHashMap.newKeySet();

  Run(List<RelNode> plans, RunContext context, RunOptions options, Consumer<Run> onClose) {
    this.context = context;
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

  private void giveWarnings() {
    context.takeWarnings().forEach(warnings);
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
