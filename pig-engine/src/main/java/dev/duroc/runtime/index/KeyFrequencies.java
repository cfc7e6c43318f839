package dev.duroc.runtime.index;

import com.google.common.primitives.Ints;
import dev.duroc.row.ByteArrayBuilder;
import dev.duroc.row.ByteArrays;
import dev.duroc.row.KeyHashTable;
import dev.duroc.runtime.RecordCursor;
import dev.duroc.runtime.Task;

/**
 * How often the keys of some partitions of a hash join's build side repeat.
 *
 * @param pairs the sum of the squares of the number of rows that each key has
 */
public record KeyFrequencies(long rows, long pairs) {
  /** Counts the keys of a task's split, and sends the result. */
  public static void send(Task task, RecordCursor records) {
    int maxBytes = Math.max(64 << 10, task.context().budget().workingBytes() / 16);
    KeyHashTable keys = new KeyHashTable();
    int[] counts = new int[16];
    long rows = 0;
    long pairs = 0;
    while (keys.keyBytes() < maxBytes && rows < Integer.MAX_VALUE && records.next()) {
      int key = keys.numberOf(records.key());
      counts = Ints.ensureCapacity(counts, key + 1, key);
      pairs += 2L * counts[key]++ + 1;
      rows++;
    }
    ByteArrayBuilder result = new ByteArrayBuilder();
    result.putLong(rows);
    result.putLong(pairs);
    task.send(result);
  }

  public static KeyFrequencies read(byte[] sent) {
    return new KeyFrequencies(ByteArrays.getLong(sent, 0), ByteArrays.getLong(sent, Long.BYTES));
  }

  /** The number of rows that have the key of a random row. */
  public double rowsPerKey() {
    return (double) pairs / Math.max(1, rows);
  }
}
