package dev.duroc.udf;

import dev.duroc.algebra.Plugin;
import java.io.IOException;
import java.util.List;

/** A place in a script that names some code, with all that a task needs to run it. */
interface Site extends Plugin {
  Recipe recipe();

  @Override
  default String className() {
    return recipe().className();
  }

  @Override
  default List<String> arguments() {
    return recipe().arguments();
  }

  /** The files that the code expects in its working directory. */
  default List<WantedFile> files() {
    return List.of();
  }

  Instance open(TaskPlugins task) throws IOException;

  /** A site, alive in one task. */
  interface Instance {
    /** Called last, if the task has gone well. */
    default void finish() {}

    default void close() {}
  }
}
