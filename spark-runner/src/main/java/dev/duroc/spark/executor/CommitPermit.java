package dev.duroc.spark.executor;

import com.google.common.base.Throwables;
import java.io.IOException;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.CommitDeniedException;

/**
 * An attempt's permission to commit its task's output. The driver grants it to the first attempt
 * that asks, confirms it only once, and revokes it if that attempt fails.
 */
final class CommitPermit {
  private final TaskContext task;
  private boolean held;

  CommitPermit(TaskContext task) {
    this.task = task;
  }

  /** Acquires the permission, or ends the attempt if another one holds it. */
  void acquire() {
    held =
        held
            || SparkEnv.get()
                .outputCommitCoordinator()
                .canCommit(
                    task.stageId(),
                    task.stageAttemptNumber(),
                    task.partitionId(),
                    task.attemptNumber());
    if (!held) {
      throw new IllegalStateException(
          new CommitDeniedException(
              "another attempt writes this part",
              task.stageId(),
              task.partitionId(),
              task.attemptNumber()));
    }
  }

  void commit(OutputCommitter committer, TaskAttemptContext part) throws IOException {
    acquire();
    committer.commitTask(part);
  }

  /**
   * Whether a failure is a denied commit. Spark must see that cause, or it counts the failure
   * towards the task's limit.
   */
  static boolean isDenied(Throwable failure) {
    return Throwables.getRootCause(failure) instanceof CommitDeniedException;
  }
}
