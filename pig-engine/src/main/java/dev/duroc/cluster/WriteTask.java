package dev.duroc.cluster;

import dev.duroc.runtime.Job;
import dev.duroc.storage.Storage;
import dev.duroc.udf.ExecutionPlugins;
import dev.duroc.udf.store.StoreAttempt;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Consumes the output of each task, on the machine that runs the task. */
public interface WriteTask<T extends Serializable> extends Serializable {
  /** One attempt at a task, with the storage and plugins available to it. */
  record Attempt(StoreAttempt id, Storage storage, @Nullable ExecutionPlugins plugins) {}

  T run(Job output, Attempt attempt);

  /** Whether an attempt that fails, or that loses to another attempt, leaves no side effects. */
  boolean isRepeatable();
}
