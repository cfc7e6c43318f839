package dev.duroc.runtime.hash;

import dev.duroc.memory.Page;
import dev.duroc.row.CompactKey;
import dev.duroc.row.Slice;
import dev.duroc.runtime.PageRecordCursor;
import dev.duroc.runtime.RecordCursor;
import dev.duroc.runtime.Task;
import java.util.List;

/**
 * A Bloom filter of the keys of one side of a join, with which the other side discards most rows
 * that have no match. Each key sets four bits of one word.
 */
public final class BloomFilter {
  private static final int KEYS_PER_WORD = 4;

  /** The maximum space that the filter uses per key. */
  public static final int BYTES_PER_KEY = 2 * Long.BYTES / KEYS_PER_WORD;

  /** After this many rows, a task stops probing if the filter has rejected few of them. */
  private static final int SAMPLE_ROWS = 1 << 13;

  private final long[] words;

  BloomFilter(List<Page> pages, Runnable checkCancelled) {
    long count = 0;
    for (RecordCursor records = new PageRecordCursor(pages, checkCancelled); records.next(); ) {
      count++;
    }
    words = new long[Integer.highestOneBit(Math.toIntExact(count / KEYS_PER_WORD + 1)) * 2];
    CompactKey hasher = new CompactKey();
    for (RecordCursor records = new PageRecordCursor(pages, checkCancelled); records.next(); ) {
      long hash = hasher.read(records.key());
      words[(int) hash & (words.length - 1)] |= bitsOf(hash);
    }
  }

  private static long bitsOf(long hash) {
    return 1L << (hash >>> 32) | 1L << (hash >>> 38) | 1L << (hash >>> 44) | 1L << (hash >>> 50);
  }

  /** One task's probe of the filter, with the counts that decide whether probing is worthwhile. */
  public static final class Probe {
    private final long[] words;
    private final CompactKey hasher = new CompactKey();
    private int probedRows;
    private int rejectedRows;

    public Probe(Task task, int exchangeId) {
      words =
          task.context().exchange(exchangeId, PartitionedExchange.class).bloomFilter(task).words;
    }

    public boolean isWorthProbing() {
      return probedRows < SAMPLE_ROWS || rejectedRows > probedRows / 8;
    }

    public boolean mayMatch(Slice key) {
      long hash = hasher.read(key);
      boolean passes = (bitsOf(hash) & ~words[(int) hash & (words.length - 1)]) == 0;
      probedRows++;
      rejectedRows += passes ? 0 : 1;
      return passes;
    }
  }
}
