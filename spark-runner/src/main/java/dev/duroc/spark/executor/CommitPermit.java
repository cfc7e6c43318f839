package dev.duroc.spark.executor;

import com.google.common.base.Throwables;
import java.io.IOException;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.CommitDeniedException;

/**
 * An attempt's right to write its task's output. The driver gives it to the first that asks, says
 * so only once, and takes it back if that attempt fails.
 */
final class CommitPermit {
  private final TaskContext task;
  private boolean held;

  CommitPermit(TaskContext task) {
    this.task = task;
  }

  /** Ends the attempt if another has the right. */
  void take() {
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
    take();
    committer.commitTask(part);
  }

  /** Spark must see such a failure's cause, or it counts it among the few that a task may have. */
  static boolean isRefusal(Throwable failure) {
    return Throwables.getRootCause(failure) instanceof CommitDeniedException;
  }
}
