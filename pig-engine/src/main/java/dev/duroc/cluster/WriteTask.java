package dev.duroc.cluster;

import dev.duroc.runtime.Job;
import dev.duroc.storage.Storage;
import dev.duroc.udf.ExecutionPlugins;
import dev.duroc.udf.store.StoreAttempt;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** What is done with the output of each task, on its own machine. */
public interface WriteTask<T extends Serializable> extends Serializable {
  /** One try at a task, and what it has to work with. */
  record Attempt(StoreAttempt id, Storage storage, @Nullable ExecutionPlugins plugins) {}

  T run(Job output, Attempt attempt);

  /** Whether a try that fails, or that loses to another, leaves no trace. */
  boolean isRepeatable();
}
