package dev.duroc.runtime.aggregate;

import dev.duroc.row.RowWriter;
import dev.duroc.row.Slice;
import dev.duroc.runtime.Task;
import dev.duroc.runtime.hash.ShuffleWriter;
import java.util.Arrays;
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
  private static final int MAX_ORDINALS = 1 << 19;

  private final AggregateHashTable table;
  private final ShuffleWriter shuffleWriter;
  private int maxGroups;
  private int rows;
  private final int maxKeyBytes;
  private boolean isFull;

  /**
   * One more than the number of each ordinal's group, counting the groups that have been flushed.
   */
  private int[] groupsByOrdinal = {};

  private int flushedGroups;
  private int ordinal;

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
   * Returns whether keys with this many ordinals will be found by {@link #groupAt}, without
   * hashing.
   */
  public boolean useOrdinals(long count) {
    if (count > 0 && count <= Math.min(MAX_ORDINALS, Math.max(1, maxKeyBytes / Integer.BYTES))) {
      groupsByOrdinal = new int[(int) count];
    }
    return groupsByOrdinal.length > 0;
  }

  /**
   * Returns the group of the key with an ordinal, or -1 if {@link #group} must be called to add it.
   */
  public int groupAt(int keyOrdinal) {
    countRow();
    ordinal = keyOrdinal;
    return Math.max(-1, groupsByOrdinal[keyOrdinal] - 1 - flushedGroups);
  }

  /**
   * Returns the group number to pass to the accumulators for a key. It is valid until the next row.
   */
  public int group(Slice key) {
    int group;
    if (groupsByOrdinal.length == 0) {
      countRow();
      group = table.group(key);
    } else {
      group = table.newGroup(key);
      groupsByOrdinal[ordinal] = flushedGroups + group + 1;
    }
    isFull = table.size() > maxGroups || table.keyBytes() > maxKeyBytes;
    return group;
  }

  private void countRow() {
    if (isFull) {
      makeRoom();
    }
    rows++;
  }

  private void makeRoom() {
    boolean lowReduction = rows < table.size() + table.size() / 4;
    flushedGroups += table.size();
    if (flushedGroups > Integer.MAX_VALUE / 2) {
      flushedGroups = 0;
      Arrays.fill(groupsByOrdinal, 0);
    }
    flush();
    isFull = false;
    if (lowReduction && maxGroups > REDUCED_MAX_GROUPS) {
      maxGroups = REDUCED_MAX_GROUPS;
      table.shrink();
    }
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
