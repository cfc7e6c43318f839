package dev.duroc.runtime.window;

import dev.duroc.row.ByteArrayBuilder;
import dev.duroc.row.ByteArrays;
import dev.duroc.row.Slice;
import dev.duroc.runtime.RecordCursor;
import dev.duroc.runtime.Split;
import dev.duroc.runtime.Task;
import dev.duroc.value.Bytes;

/**
 * Streams sorted records, computing the row number, rank and dense rank of each within its
 * partition.
 */
public final class RankingOperator extends RecordCursor {
  private final RecordCursor sorted;
  private final Slice previous = new Slice();
  private final Split.Keys range;
  private long rowNumber;
  private long rank;
  private long denseRank;

  public RankingOperator(Task task, RecordCursor sorted) {
    this.sorted = sorted;
    this.range = (Split.Keys) task.split();
  }

  /**
   * Sends two longs: the numbers of records and of distinct keys in the task's range of a single
   * partition.
   */
  public void sendCounts(Task task) {
    while (next()) {
      // Only the last record's numbers matter.
    }
    ByteArrayBuilder counts = new ByteArrayBuilder();
    counts.putLong(rowNumber);
    counts.putLong(denseRank);
    task.send(counts);
  }

  /** Fills in the length at the start of a key, once the partition key has been written. */
  public static void endPartitionKey(ByteArrayBuilder key) {
    ByteArrays.putInt(key.bytes(), 0, key.size());
  }

  /** Returns the prefix of a key that is common to all the keys of its partition. */
  public static Bytes partitionOf(Bytes key) {
    return Bytes.copyOf(key.array(), 0, ByteArrays.getInt(key.array(), 0));
  }

  @Override
  public boolean next() {
    previous.set(key.bytes(), key.from(), key.length());
    if (!sorted.next()) {
      return false;
    }
    copyPosition(sorted);
    if (!startsWithPartitionOf(previous)) {
      rowNumber = range.rowsBefore();
      denseRank = range.keysBefore();
    }
    rowNumber++;
    if (key.compareWith(previous) != 0) {
      rank = rowNumber;
      denseRank++;
    }
    return true;
  }

  private boolean startsWithPartitionOf(Slice other) {
    int length = ByteArrays.getInt(key.bytes(), key.from());
    return other.length() >= length
        && ByteArrays.compare(key.bytes(), key.from(), length, other.bytes(), other.from(), length)
            == 0;
  }

  public long rowNumber() {
    return rowNumber;
  }

  public long rank() {
    return rank;
  }

  public long denseRank() {
    return denseRank;
  }
}
