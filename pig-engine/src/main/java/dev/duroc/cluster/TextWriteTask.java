package dev.duroc.cluster;

import com.google.common.collect.ImmutableList;
import dev.duroc.runtime.Job;
import dev.duroc.stage.pipeline.StageOutput;
import dev.duroc.storage.TaskOutputDirectory;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.util.Util;

/**
 * Leaves a task's text in files that are the attempt's own. Only those of the attempt that the
 * cluster reports are then moved into the output, so no row arrives twice.
 */
public record TextWriteTask(TaskOutputDirectory outputDirectory)
    implements WriteTask<ImmutableList<TextWriteTask.Piece>> {
  /** A file in the dropbox, and the part that its rows named. */
  public record Piece(int part, String file) implements Serializable {}

  @Override
  public ImmutableList<Piece> run(Job output, Attempt attempt) {
    outputDirectory.requireInReach(attempt.storage());
    try (Pieces pieces = new Pieces(attempt)) {
      pieces.copy(output);
      return ImmutableList.copyOf(pieces.started);
    } catch (IOException e) {
      throw outputDirectory.failure(e);
    }
  }

  @Override
  public boolean isRepeatable() {
    return true;
  }

  private final class Pieces implements StageOutput.Parts, AutoCloseable {
    private final Attempt attempt;
    private final List<Piece> started = new ArrayList<>();
    private OutputStream current = OutputStream.nullOutputStream();

    Pieces(Attempt attempt) {
      this.attempt = attempt;
    }

    @Override
    public OutputStream streamOf(int part) throws IOException {
      if (started.isEmpty() || Util.last(started).part() != part) {
        current.close();
        String file = attempt.id().task() + "-" + attempt.id().number() + "-" + part;
        current = outputDirectory.create(file, attempt.storage());
        started.add(new Piece(part, file));
      }
      return current;
    }

    @Override
    public void close() throws IOException {
      current.close();
    }
  }
}
