package dev.duroc.runtime;

/**
 * Takes a stage's output on the threads that produce it. The output is divided into runs of
 * consecutive tasks, numbered in order, and each run is written by one thread.
 */
public interface TaskSink {
  /** Adds bytes, which end with a row, to a run. */
  void write(int run, byte[] bytes, int from, int length);

  void finish(int run);
}
