package dev.duroc.cluster;

import dev.duroc.runtime.RunContext;
import dev.duroc.runtime.Stage;
import dev.duroc.runtime.Workers;
import dev.duroc.udf.RunPlugins;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The workers that a {@link Cluster} gives to one run. */
public interface Crew extends Workers {
  @Override
  default boolean areRemote() {
    return true;
  }

  /** Those of the run, if it has any. */
  @Nullable RunPlugins plugins();

  /**
   * Runs a stage whose output stays where it is made, for an errand to take.
   *
   * @return what the errand gave in one attempt at each task, in the order of the tasks
   */
  <T extends Serializable> List<T> run(Stage stage, RunContext run, Errand<T> errand);
}
