package dev.duroc.runtime;

import dev.duroc.memory.MemoryBudget;

/** Runs the stages of one execution, by default on threads of this JVM. */
public interface Workers extends AutoCloseable {
  Workers THREADS =
      (stage, context) -> new ThreadJob(stage, context, 0).start(context.budget().threads());

  Job start(Stage stage, ExecutionContext context);

  /**
   * Whether tasks run remotely. The execution's exchanges then hold no pages, only each task's
   * {@link ExchangeStatistics}.
   */
  default boolean areRemote() {
    return false;
  }

  /** Returns the memory budget that tasks will have, given the budget of this JVM. */
  default MemoryBudget budget(MemoryBudget local) {
    return local;
  }

  /**
   * Returns the minimum number of bytes, out of {@code totalBytes}, that justifies the cost of
   * starting a task.
   */
  default long minTaskBytes(long totalBytes) {
    return 0;
  }

  /** Frees any remote data of an exchange. */
  default void release(Exchange exchange) {}

  @Override
  default void close() {}
}
