package dev.duroc.udf.context;

import dev.duroc.algebra.Plugin;
import dev.duroc.udf.spec.CacheFile;
import dev.duroc.udf.spec.UdfSpec;
import java.io.IOException;
import java.util.List;

/** A reference to user code in a script, with everything that a task needs to run that code. */
public interface CallSite extends Plugin {
  UdfSpec spec();

  @Override
  default String className() {
    return spec().className();
  }

  @Override
  default List<String> arguments() {
    return spec().arguments();
  }

  /** The files that the code expects in its working directory. */
  default List<CacheFile> files() {
    return List.of();
  }

  Instance open(TaskPlugins task) throws IOException;

  /** The instance of a call site in one task. */
  interface Instance {
    /** Called last, if the task has succeeded. */
    default void finish() {}

    default void close() {}
  }
}
