package dev.duroc.runtime.hash;

import dev.duroc.row.ByteArrays;
import dev.duroc.row.KeyHashTable;
import dev.duroc.row.RowWriter;
import dev.duroc.row.Slice;
import dev.duroc.runtime.Task;
import java.util.Arrays;

/**
 * Discards rows that cannot be in the top N of their group, before they are sorted. It compares
 * only the first eight bytes of each sort key, and sees only one task's rows, so it lets through a
 * superset of the top N that includes all ties.
 */
public final class GroupedTopNFilter {
  /** For a larger N, too few rows would be discarded to pay for the lookup. */
  public static final int MAX_LIMIT = 100;

  private final int limit;
  private final int maxBytes;
  private final KeyHashTable groups = new KeyHashTable();

  /** The N lowest keys of each group so far, in ascending order. */
  private long[] best;

  public GroupedTopNFilter(Task task, int limit) {
    this.limit = limit;
    this.maxBytes = task.context().budget().workingBytes() / 4;
    this.best = new long[limit];
  }

  public boolean admits(Slice groupKey, RowWriter sortKey) {
    if (groups.keyBytes() + (long) groups.size() * (limit + 16) * Long.BYTES > maxBytes) {
      groups.clear();
    }
    int known = groups.size();
    int from = groups.numberOf(groupKey) * limit;
    if (groups.size() > known) {
      best = from == best.length ? Arrays.copyOf(best, 2 * from) : best;
      Arrays.fill(best, from, from + limit, Long.MAX_VALUE);
    }
    sortKey.putLong(0);
    long key = Long.reverseBytes(ByteArrays.getLong(sortKey.bytes(), 0)) ^ Long.MIN_VALUE;
    int at = from + limit - 1;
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
