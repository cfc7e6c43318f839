package dev.duroc.runtime.hash;

import dev.duroc.row.ByteArrays;
import dev.duroc.row.RowWriter;
import dev.duroc.row.Slice;
import dev.duroc.runtime.Task;
import java.util.Arrays;

/**
 * Drops rows that cannot be among the first few of their group, before they are sorted. It looks
 * only at the first eight bytes of each sort key, and at one task's rows, so it lets more through
 * than the first few, and all that tie with them.
 */
public final class GroupedTopNFilter {
  /** For more than this many, too few rows would be dropped to pay for the search. */
  public static final int MOST_PLACES = 100;

  private final int places;
  private final int maxBytes;
  private final KeyHashTable groups = new KeyHashTable();

  /** The lowest keys of each group so far, in order. */
  private long[] best;

  public GroupedTopNFilter(Task task, int places) {
    this.places = places;
    this.maxBytes = task.run().budget().workingBytes() / 4;
    this.best = new long[places];
  }

  public boolean admits(Slice groupKey, RowWriter sortKey) {
    if (groups.keyBytes() + (long) groups.size() * (places + 16) * Long.BYTES > maxBytes) {
      groups.clear();
    }
    int known = groups.size();
    int from = groups.numberOf(groupKey) * places;
    if (groups.size() > known) {
      best = from == best.length ? Arrays.copyOf(best, 2 * from) : best;
      Arrays.fill(best, from, from + places, Long.MAX_VALUE);
    }
    sortKey.putLong(0);
    long key = Long.reverseBytes(ByteArrays.getLong(sortKey.bytes(), 0)) ^ Long.MIN_VALUE;
    int at = from + places - 1;
    if (key > best[at]) {
      return false;
    }
    for (; at > from && best[at - 1] > key; at--) {
      best[at] = best[at - 1];
    }
    best[at] = key;
    return true;
  }
}
