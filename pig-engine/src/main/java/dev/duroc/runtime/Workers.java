package dev.duroc.runtime;

import dev.duroc.memory.MemoryBudget;

/** Whatever runs the stages of one run: threads of this JVM, unless it says otherwise. */
public interface Workers extends AutoCloseable {
  Workers THREADS = (stage, run) -> new ThreadJob(stage, run, 0).on(run.budget().threads());

  Job start(Stage stage, ExecutionContext run);

  /**
   * Whether tasks run elsewhere. The run's exchanges then hold no pages, only each task's {@link
   * ExchangeStatistics} of them.
   */
  default boolean areRemote() {
    return false;
  }

  /** The budget that the tasks will have, if that of this JVM is as given. */
  default MemoryBudget budget(MemoryBudget here) {
    return here;
  }

  /** How much of some work one task should take at least, to be worth its start. */
  default long leastTaskBytes(long totalBytes) {
    return 0;
  }

  /** Frees whatever is kept elsewhere of an exchange. */
  default void release(Exchange exchange) {}

  @Override
  default void close() {}
}
