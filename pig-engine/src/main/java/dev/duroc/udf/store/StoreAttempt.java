package dev.duroc.udf.store;

import java.io.IOException;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/**
 * One attempt at a task that writes to a storer.
 *
 * @param number distinguishes it from other attempts at the same task
 */
public record StoreAttempt(int task, int number, Commit commit) {
  /** The only attempt at the only task. */
  public static final StoreAttempt ONLY = new StoreAttempt(0, 0, OutputCommitter::commitTask);

  /** Commits a part, and ensures that only one attempt does so. */
  public interface Commit {
    void run(OutputCommitter committer, TaskAttemptContext context) throws IOException;
  }
}
