package probe;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.pig.StoreFunc;
import org.apache.pig.data.Tuple;

/** Stands for a database: it notes in a file each row and each step, and refuses a null. */
public class Journal extends StoreFunc {
  private final String file;

  public Journal(String file) {
    this.file = file;
  }

  private void note(String line) throws IOException {
    Files.writeString(
        Path.of(file), line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  @Override
  public String relToAbsPathForStoreLocation(String location, org.apache.hadoop.fs.Path directory) {
    return location;
  }

  @Override
  public void setStoreLocation(String location, Job job) {}

  @Override
  public OutputFormat<?, ?> getOutputFormat() {
    return new NullOutputFormat<Object, Object>() {
      @Override
      public OutputCommitter getOutputCommitter(TaskAttemptContext context) {
        return new Committer();
      }
    };
  }

  @Override
  public void prepareToWrite(RecordWriter writer) {}

  @Override
  public void putNext(Tuple row) throws IOException {
    note(row.get(0).toString());
  }

  @Override
  public void cleanupOnSuccess(String location, Job job) throws IOException {
    note("success at " + location);
  }

  @Override
  public void cleanupOnFailure(String location, Job job) throws IOException {
    note("failure at " + location);
  }

  private class Committer extends OutputCommitter {
    @Override
    public void setupJob(JobContext job) throws IOException {
      note("setupJob");
    }

    @Override
    public void setupTask(TaskAttemptContext task) throws IOException {
      note("setupTask");
    }

    @Override
    public boolean needsTaskCommit(TaskAttemptContext task) {
      return true;
    }

    @Override
    public void commitTask(TaskAttemptContext task) throws IOException {
      note("commitTask");
    }

    @Override
    public void abortTask(TaskAttemptContext task) throws IOException {
      note("abortTask");
    }

    @Override
    public void commitJob(JobContext job) throws IOException {
      note("commitJob");
    }
  }
}
