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

/** The last stage of a plan, while it runs. Closing it stops the stage. */
public final class StageOutput implements Job {
  /** Gives the stream for each part that has rows, in ascending order. */
  public interface Parts {
    OutputStream streamOf(int part) throws IOException;

    /**
     * Copies all the text of a stage from {@link dev.duroc.stage.PlanExecutor#text}. Each chunk
     * starts with its part.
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
  private final ExecutionContext run;

  public StageOutput(PipelineBuilder pipeline, RowConsumer sink, ExecutionContext run) {
    this.stage = pipeline.into(sink, Stage.ALL_ROWS);
    this.job = run.start(stage);
    this.inputs = pipeline.inputs();
    this.run = run;
  }

  public Stage stage() {
    return stage;
  }

  @Override
  public byte @Nullable [] nextChunk() {
    return job.nextChunk();
  }

  /** Runs the stage to its end, for no reader. */
  public void discard() {
    while (nextChunk() != null) {
      run.checkCancelled();
    }
  }

  @Override
  public void close() {
    job.close();
    inputs.forEach(run::release);
  }
}
