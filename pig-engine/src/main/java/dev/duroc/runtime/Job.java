package dev.duroc.runtime;

import static com.google.common.base.Preconditions.checkState;

import org.jspecify.annotations.Nullable;

/** A running {@link Stage}. The first task to fail cancels the others. */
public interface Job extends AutoCloseable {
  /** A job that has already finished, with no output. */
  Job ENDED =
      new Job() {
        @Override
        public byte @Nullable [] nextChunk() {
          return null;
        }

        @Override
        public void close() {}
      };

  /**
   * Waits for the next chunk of bytes that tasks have {@linkplain Task#send sent}. Returns null at
   * the end.
   */
  byte @Nullable [] nextChunk();

  /** Waits for all tasks of a stage that writes to an exchange. */
  default void await() {
    checkState(nextChunk() == null, "the stage has output to be read");
  }

  /** Stops the tasks that are still running. */
  @Override
  void close();
}
