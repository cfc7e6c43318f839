package dev.duroc.runtime;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Accumulates the {@link Progress} of a stage. Its tasks report once for each block that they read.
 */
public final class ProgressTracker {
  private final int stage;
  private final long startNanos = System.nanoTime();
  private final long weight;
  private final AtomicLong weightDone = new AtomicLong();
  private final AtomicLong bytes;
  private final AtomicLong rows;

  /** Continues from the counts of the execution's {@code previous} stage. */
  ProgressTracker(List<Split> splits, @Nullable ProgressTracker previous) {
    weight = splits.stream().mapToLong(ProgressTracker::weightOf).sum();
    stage = previous == null ? 1 : previous.stage + 1;
    bytes = previous == null ? new AtomicLong() : previous.bytes;
    rows = previous == null ? new AtomicLong() : previous.rows;
  }

  Progress read() {
    return new Progress(
        stage,
        weight == 0 ? 1 : (double) weightDone.get() / weight,
        Duration.ofNanos(System.nanoTime() - startNanos),
        bytes.get(),
        rows.get());
  }

  /** Marks as complete some splits that were read remotely. */
  public void finish(List<Split> splits, long rowsRead) {
    splits.forEach(split -> new TaskProgress(split).finish(0));
    rows.addAndGet(rowsRead);
  }

  /** A file split is weighted by its bytes. The splits of an exchange are roughly equal in size. */
  private static long weightOf(Split split) {
    return split instanceof Split.InTable || split instanceof Split.OfLoader ? split.bytes() : 1;
  }

  /** One task's contribution to the progress of the stage. */
  final class TaskProgress {
    private final boolean readsFile;

    /** False for a compressed file, for which the bytes read do not show how much remains. */
    private final boolean measurable;

    private long weightLeft;
    private long rowsCounted;

    TaskProgress(Split split) {
      readsFile = split instanceof Split.InTable || split instanceof Split.OfLoader;
      measurable = split instanceof Split.InTable file && file.range().file().splittable();
      weightLeft = weightOf(split);
    }

    void advance(long moreBytes, long rowsSoFar) {
      count(measurable ? Math.min(moreBytes, weightLeft) : 0, rowsSoFar);
    }

    void finish(long rowsSoFar) {
      count(weightLeft, rowsSoFar);
    }

    private void count(long moreWeight, long rowsSoFar) {
      weightLeft -= moreWeight;
      weightDone.addAndGet(moreWeight);
      bytes.addAndGet(readsFile ? moreWeight : 0);
      rows.addAndGet(rowsSoFar - rowsCounted);
      rowsCounted = rowsSoFar;
    }
  }
}
