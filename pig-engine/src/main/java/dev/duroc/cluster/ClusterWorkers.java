package dev.duroc.cluster;

import dev.duroc.runtime.ExecutionContext;
import dev.duroc.runtime.Stage;
import dev.duroc.runtime.Workers;
import dev.duroc.udf.ExecutionPlugins;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The workers that a {@link Cluster} provides for one run. */
public interface ClusterWorkers extends Workers {
  @Override
  default boolean areRemote() {
    return true;
  }

  /** The run's plugins, if it has any. */
  @Nullable ExecutionPlugins plugins();

  /**
   * Runs a stage and passes each task's output to {@code writeTask} on the machine that produced
   * it.
   *
   * @return the result of one attempt at each task, in task order
   */
  <T extends Serializable> List<T> run(Stage stage, ExecutionContext run, WriteTask<T> writeTask);
}
