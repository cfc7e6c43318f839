package dev.duroc.runtime.hash;

import dev.duroc.memory.Page;
import dev.duroc.row.CompactKey;
import dev.duroc.row.Slice;
import dev.duroc.runtime.PageRecordCursor;
import dev.duroc.runtime.RecordCursor;
import dev.duroc.runtime.Task;
import java.util.List;

/**
 * A Bloom filter of one side of a join's keys, by which the other side drops most rows that have no
 * match. Each key sets four bits of one word.
 */
public final class BloomFilter {
  private static final int KEYS_PER_WORD = 4;

  /** The most room that a key takes. */
  public static final int BYTES_PER_KEY = 2 * Long.BYTES / KEYS_PER_WORD;

  /** A task that has dropped next to nothing of this many rows stops asking. */
  private static final int TRIAL_ROWS = 1 << 13;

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

  /** One task's use of a sieve. */
  public static final class Use {
    private final long[] words;
    private final CompactKey hasher = new CompactKey();
    private int seen;
    private int dropped;

    public Use(Task task, int exchangeId) {
      words = task.run().exchange(exchangeId, PartitionedExchange.class).sieve(task).words;
    }

    public boolean isWorthAsking() {
      return seen < TRIAL_ROWS || dropped > seen / 8;
    }

    public boolean mayMatch(Slice key) {
      long hash = hasher.read(key);
      boolean passes = (bitsOf(hash) & ~words[(int) hash & (words.length - 1)]) == 0;
      seen++;
      dropped += passes ? 0 : 1;
      return passes;
    }
  }
}
