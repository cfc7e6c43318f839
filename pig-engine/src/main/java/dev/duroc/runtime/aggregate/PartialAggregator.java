package dev.duroc.runtime.aggregate;

import dev.duroc.row.RowWriter;
import dev.duroc.row.Slice;
import dev.duroc.runtime.Task;
import dev.duroc.runtime.hash.ShuffleWriter;
import java.util.List;

/**
 * The partial phase of a hash aggregation. It aggregates one task's rows by key in a table of
 * bounded size, and flushes the table to an exchange whenever it is full. Call {@link #finish}
 * last.
 */
public final class PartialAggregator {
  /** More groups than this cause CPU cache misses, and are better merged by partition. */
  private static final int MAX_GROUPS = 65_000;

  /**
   * The group limit when most keys are new. A table then helps only with equal keys that arrive
   * close together.
   */
  private static final int REDUCED_MAX_GROUPS = 1000;

  private static final int BYTES_PER_STATE = 48;

  private final AggregateHashTable table;
  private final ShuffleWriter shuffleWriter;
  private int maxGroups;
  private int rows;
  private final int maxKeyBytes;

  public PartialAggregator(Task task, int exchangeId, List<AccumulatorFactory> kinds) {
    this.table = new AggregateHashTable(task, kinds);
    this.shuffleWriter = new ShuffleWriter(task, exchangeId);
    this.maxKeyBytes = task.context().budget().workingBytes() / 4;
    this.maxGroups = Math.min(MAX_GROUPS, maxKeyBytes / BYTES_PER_STATE / (kinds.size() + 1));
  }

  public Accumulator accumulator(int index) {
    return table.accumulator(index);
  }

  /**
   * Returns the group number to pass to the accumulators for a key. It is valid until the next
   * call.
   */
  public int group(Slice key) {
    if (table.size() > maxGroups || table.keyBytes() > maxKeyBytes) {
      boolean lowReduction = rows < table.size() + table.size() / 4;
      flush();
      if (lowReduction && maxGroups > REDUCED_MAX_GROUPS) {
        maxGroups = REDUCED_MAX_GROUPS;
        table.shrink();
      }
    }
    rows++;
    return table.group(key);
  }

  public void finish() {
    flush();
    shuffleWriter.finish();
  }

  private void flush() {
    Slice key = new Slice();
    RowWriter states = new RowWriter();
    for (int group = 0; group < table.size(); group++) {
      table.read(group, key, states);
      shuffleWriter.add(key, states.slice());
    }
    table.clear();
    rows = 0;
  }
}
