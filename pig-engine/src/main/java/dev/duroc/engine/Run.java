package dev.duroc.engine;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.runtime.Exchange;
import dev.duroc.runtime.Job;
import dev.duroc.runtime.RunContext;
import dev.duroc.stage.Planner;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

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

  Run(
      List<RelNode> plans,
      RunContext context,
      Consumer<Diagnostic> warnings,
      Consumer<Run> onClose) {
    this.plans = plans;
    this.context = context;
    this.planner = new Planner(plans, context);
    this.warnings = warnings;
    this.onClose = onClose;
  }

  /** Starts to stream the rows of a plan. */
  public Rows rows(int plan) {
    return new Rows(new Output(planner.rows(plans.get(plan))), plans.get(plan).getRowType());
  }

  /**
   * Writes the rows of a plan as PigStorage does.
   *
   * @param schemaless whether each row is one open tuple that holds the real fields
   */
  public void write(int plan, byte delimiter, boolean schemaless, OutputStream target)
      throws IOException {
    try (Output output = new Output(planner.text(plans.get(plan), delimiter, schemaless))) {
      for (byte[] chunk = output.nextChunk(); chunk != null; chunk = output.nextChunk()) {
        target.write(chunk);
      }
    }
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

  /** The last stage of a plan, while it runs. */
  final class Output implements AutoCloseable {
    private final Job job;
    private final List<Exchange> inputs;

    Output(Planner.LastStage last) {
      this.job = Job.start(last.stage(), context);
      this.inputs = last.inputs();
      openOutputs.add(this);
    }

    byte @Nullable [] nextChunk() {
      byte[] chunk = job.nextChunk();
      if (chunk == null) {
        context.badValues().takeWarnings(context).forEach(warnings);
      }
      return chunk;
    }

    @Override
    public void close() {
      job.close();
      inputs.forEach(context::release);
      openOutputs.remove(this);
    }
  }
}
