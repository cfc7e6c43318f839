package dev.duroc.runtime;

import static com.google.common.base.Preconditions.checkState;

import org.jspecify.annotations.Nullable;

/** A {@link Stage} while it runs. The first task to fail stops the others. */
public interface Job extends AutoCloseable {
  /** A job that has already run, and sent nothing. */
  Job ENDED =
      new Job() {
        @Override
        public byte @Nullable [] nextChunk() {
          return null;
        }

        @Override
        public void close() {}
      };

  /** Waits for the next bytes that tasks have {@linkplain Task#send sent}. Null is the end. */
  byte @Nullable [] nextChunk();

  /** Waits for all tasks of a stage that writes to an exchange. */
  default void await() {
    checkState(nextChunk() == null, "the stage has output to be read");
  }

  /** Stops the tasks that are still running. */
  @Override
  void close();
}
