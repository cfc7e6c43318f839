package dev.duroc.stage;

import dev.duroc.row.Words;
import dev.duroc.runtime.Exchange;
import dev.duroc.runtime.Job;
import dev.duroc.runtime.RunContext;
import dev.duroc.runtime.Stage;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The last stage of a plan, while it runs. Closing it stops the stage. */
public final class Output implements AutoCloseable {
  /** Gives the stream for each part that has rows, in ascending order. */
  public interface Parts {
    OutputStream streamOf(int part) throws IOException;
  }

  private final Stage stage;
  private final Job job;
  private final List<Exchange> inputs;
  private final RunContext run;

  Output(Flow flow, RowConsumer sink, RunContext run) {
    this.stage = flow.into(sink, Stage.ALL_ROWS);
    this.job = Job.start(stage, run);
    this.inputs = flow.inputs();
    this.run = run;
  }

  public Stage stage() {
    return stage;
  }

  /** Waits for more of the output. Null is its end. */
  public byte @Nullable [] nextChunk() {
    return job.nextChunk();
  }

  /** Runs the stage to its end, for no reader. */
  void discard() {
    while (nextChunk() != null) {
      run.checkCancelled();
    }
  }

  /**
   * Copies all the text of a stage from {@link Planner#text}, whose chunks start with their part.
   */
  public void writeTo(Parts parts) throws IOException {
    for (byte[] chunk = nextChunk(); chunk != null; chunk = nextChunk()) {
      parts
          .streamOf(Words.getInt(chunk, 0))
          .write(chunk, Integer.BYTES, chunk.length - Integer.BYTES);
    }
  }

  @Override
  public void close() {
    job.close();
    inputs.forEach(run::release);
  }
}
