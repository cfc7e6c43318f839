package dev.duroc.runtime.window;

import dev.duroc.row.Buffer;
import dev.duroc.row.Slice;
import dev.duroc.row.Words;
import dev.duroc.runtime.Records;
import dev.duroc.value.Bytes;

/** Passes sorted records on, and says where each stands in its partition. */
public final class Ranks extends Records {
  private final Records sorted;
  private final Slice previous = new Slice();
  private long rowNumber;
  private long rank;
  private long denseRank;

  public Ranks(Records sorted) {
    this.sorted = sorted;
  }

  /** Fills in the length at the start of a key, once the partition's part has been written. */
  public static void endPartitionKey(Buffer key) {
    Words.putInt(key.bytes(), 0, key.size());
  }

  /** The start of a key that all the keys of its partition share. */
  public static Bytes partitionOf(Bytes key) {
    return Bytes.copyOf(key.array(), 0, Words.getInt(key.array(), 0));
  }

  @Override
  public boolean next() {
    previous.set(key.bytes(), key.from(), key.length());
    if (!sorted.next()) {
      return false;
    }
    copyPosition(sorted);
    if (!startsWithPartitionOf(previous)) {
      rowNumber = 0;
      denseRank = 0;
    }
    rowNumber++;
    if (key.compareWith(previous) != 0) {
      rank = rowNumber;
      denseRank++;
    }
    return true;
  }

  private boolean startsWithPartitionOf(Slice other) {
    int length = Words.getInt(key.bytes(), key.from());
    return other.length() >= length
        && Words.compare(key.bytes(), key.from(), length, other.bytes(), other.from(), length) == 0;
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
