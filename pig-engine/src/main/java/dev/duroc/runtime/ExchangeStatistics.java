package dev.duroc.runtime;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.duroc.memory.Page;
import dev.duroc.value.Bytes;
import java.io.Serializable;

/**
 * What the planner needs to know about the records that a remote task has written to an exchange.
 *
 * @param bytes the size of each of the task's {@linkplain Exchange.Written#lanes lanes}
 */
public record ExchangeStatistics(
    long rows, ImmutableList<Long> bytes, ImmutableList<Sample> samples) implements Serializable {
  private static final int SAMPLES = 32;

  /** A sampled key that represents {@code bytes} of records. */
  public record Sample(Bytes key, long bytes) implements Serializable {}

  /**
   * Computes the statistics, sampling keys at regular intervals.
   *
   * @param phase where in its interval each sample is taken, from 0 to 1; if tasks with similar
   *     data used the same phase, their samples would cluster
   */
  public static ExchangeStatistics of(Exchange.Written written, double phase) {
    ImmutableList<Long> bytes =
        written.lanes().stream()
            .map(lane -> lane.stream().mapToLong(Page::size).sum())
            .collect(toImmutableList());
    long step = 1 + bytes.stream().mapToLong(size -> size).sum() / SAMPLES;
    ImmutableList.Builder<Sample> samples = ImmutableList.builder();
    long next = (long) (phase * step);
    for (Page page : Iterables.concat(written.lanes())) {
      for (; next < page.size(); next += step) {
        samples.add(new Sample(keyAround(page.read(), next), step));
      }
      next -= page.size();
    }
    return new ExchangeStatistics(written.rows(), bytes, samples.build());
  }

  private static Bytes keyAround(byte[] page, long offset) {
    int record = 0;
    while (record + RecordCursor.length(page, record) <= offset) {
      record += RecordCursor.length(page, record);
    }
    return RecordCursor.keyOf(page, record);
  }

  public long totalBytes() {
    return bytes.stream().mapToLong(size -> size).sum();
  }
}
