package dev.duroc.udf.store;

import java.io.IOException;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/**
 * One try at a task that feeds a storer.
 *
 * @param number tells it from other tries at the same task
 */
public record StoreAttempt(int task, int number, Commit commit) {
  /** The only try at the only task. */
  public static final StoreAttempt ONLY = new StoreAttempt(0, 0, OutputCommitter::commitTask);

  /** Commits a part, and sees to it that only one try does. */
  public interface Commit {
    void run(OutputCommitter committer, TaskAttemptContext context) throws IOException;
  }
}
