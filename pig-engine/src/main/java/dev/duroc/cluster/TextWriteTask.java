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
 * Writes a task's text output to files private to the attempt. Only the files of the attempt that
 * the cluster reports are then moved into the output, so no row is written twice.
 */
public record TextWriteTask(TaskOutputDirectory outputDirectory)
    implements WriteTask<ImmutableList<TextWriteTask.PartFile>> {
  /** A file in the task output directory, and the output part that its rows belong to. */
  public record PartFile(int part, String file) implements Serializable {}

  @Override
  public ImmutableList<PartFile> run(Job output, Attempt attempt) {
    outputDirectory.requireReachable(attempt.storage());
    try (PartFileWriter writer = new PartFileWriter(attempt)) {
      writer.copy(output);
      return ImmutableList.copyOf(writer.started);
    } catch (IOException e) {
      throw outputDirectory.failure(e);
    }
  }

  @Override
  public boolean isRepeatable() {
    return true;
  }

  private final class PartFileWriter implements StageOutput.Parts, AutoCloseable {
    private final Attempt attempt;
    private final List<PartFile> started = new ArrayList<>();
    private OutputStream current = OutputStream.nullOutputStream();

    PartFileWriter(Attempt attempt) {
      this.attempt = attempt;
    }

    @Override
    public OutputStream streamOf(int part) throws IOException {
      if (started.isEmpty() || Util.last(started).part() != part) {
        current.close();
        String file = attempt.id().task() + "-" + attempt.id().number() + "-" + part;
        current = outputDirectory.create(file, attempt.storage());
        started.add(new PartFile(part, file));
      }
      return current;
    }

    @Override
    public void close() throws IOException {
      current.close();
    }
  }
}
