package dev.duroc.cluster;

import dev.duroc.runtime.ExecutionContext;
import dev.duroc.runtime.Stage;
import dev.duroc.runtime.Workers;
import dev.duroc.udf.ExecutionPlugins;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The workers that a {@link Cluster} gives to one run. */
public interface ClusterWorkers extends Workers {
  @Override
  default boolean areRemote() {
    return true;
  }

  /** Those of the run, if it has any. */
  @Nullable ExecutionPlugins plugins();

  /**
   * Runs a stage whose output stays where it is made, for an errand to take.
   *
   * @return what the errand gave in one attempt at each task, in the order of the tasks
   */
  <T extends Serializable> List<T> run(Stage stage, ExecutionContext run, WriteTask<T> writeTask);
}
