package dev.duroc.stage.pipeline;

import dev.duroc.row.ByteArrays;
import dev.duroc.runtime.Exchange;
import dev.duroc.runtime.ExecutionContext;
import dev.duroc.runtime.Job;
import dev.duroc.runtime.Stage;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The running final stage of a plan. Closing it stops the stage. */
public final class StageOutput implements Job {
  /**
   * Supplies the output stream of each part that has rows. Parts are requested in ascending order.
   */
  public interface Parts {
    OutputStream streamOf(int part) throws IOException;

    /**
     * Copies all the text of a stage started by {@link dev.duroc.stage.PlanExecutor#text}. Each
     * chunk starts with its part number.
     */
    default void copy(Job text) throws IOException {
      for (byte[] chunk = text.nextChunk(); chunk != null; chunk = text.nextChunk()) {
        streamOf(ByteArrays.getInt(chunk, 0))
            .write(chunk, Integer.BYTES, chunk.length - Integer.BYTES);
      }
    }
  }

  private final Stage stage;
  private final Job job;
  private final List<Exchange> inputs;
  private final ExecutionContext context;

  public StageOutput(PipelineBuilder pipeline, RowConsumer sink, ExecutionContext context) {
    this.stage = pipeline.into(sink, Stage.ALL_ROWS);
    this.job = context.start(stage);
    this.inputs = pipeline.inputs();
    this.context = context;
  }

  public Stage stage() {
    return stage;
  }

  @Override
  public byte @Nullable [] nextChunk() {
    return job.nextChunk();
  }

  /** Runs the stage to completion, discarding its output. */
  public void discard() {
    while (nextChunk() != null) {
      context.checkCancelled();
    }
  }

  @Override
  public void close() {
    job.close();
    inputs.forEach(context::release);
  }
}
