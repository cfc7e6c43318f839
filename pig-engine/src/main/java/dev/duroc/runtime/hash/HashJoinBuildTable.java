package dev.duroc.runtime.hash;

import static java.util.Objects.requireNonNull;

import dev.duroc.row.ByteArrayBuilder;
import dev.duroc.row.CompactKey;
import dev.duroc.row.RowReader;
import dev.duroc.row.Slice;
import dev.duroc.runtime.RecordCursor;
import dev.duroc.runtime.WorkerPool;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The build side of a hash join: an index by key of records, which stay in their pages. It is
 * immutable once built, so tasks can share it.
 */
final class HashJoinBuildTable {
  static final int NONE = -1;

  /** The approximate overhead per row, in addition to its record. */
  static final int BYTES_PER_ROW = 40;

  private static final int PAGE_BYTES = 256 << 10;
  private static final VarHandle SLOTS = MethodHandles.arrayElementVarHandle(long[].class);

  private final byte[][] pages;

  /**
   * Two entries for each row: its page and offset, in the high and low halves, and the next row
   * with the same key.
   */
  private final long[] rows;

  /**
   * Open addressing. An empty slot is zero; any other has 32 bits of a key's hash in its high half,
   * and the key's first row plus one in its low half.
   */
  private final long[] slots;

  /**
   * In place of the slots, if the keys are dense integers: the first row plus one, by key number.
   */
  private final int[] firstRows;

  private final @Nullable DenseKeyIndex denseKeys;
  private final SkewedKeyOverflow overflow;

  /**
   * Builds a table on several threads.
   *
   * @param portions the pages, in lists that share no key
   * @param denseKeys the numbers of the keys, if each is one integer and not null
   */
  HashJoinBuildTable(
      List<List<byte[]>> portions,
      SkewedKeyOverflow overflow,
      @Nullable DenseKeyIndex denseKeys,
      int threads) {
    this.overflow = overflow;
    this.denseKeys = denseKeys;
    this.pages = portions.stream().flatMap(List::stream).toArray(byte[][]::new);
    int[] firstPage = new int[portions.size() + 1];
    int[] firstRow = new int[portions.size() + 1];
    WorkerPool.forEach(
        portions.size(),
        threads,
        portion -> firstRow[portion + 1] = countRecords(portions.get(portion)));
    for (int portion = 0; portion < portions.size(); portion++) {
      firstPage[portion + 1] = firstPage[portion] + portions.get(portion).size();
      firstRow[portion + 1] += firstRow[portion];
    }
    int size = firstRow[portions.size()];
    this.rows = new long[2 * size];
    this.slots = new long[denseKeys == null ? Integer.highestOneBit(3 * size + 1) * 2 : 0];
    this.firstRows = new int[denseKeys == null ? 0 : denseKeys.size()];
    boolean shared = threads > 1 && portions.size() > 1;
    WorkerPool.forEach(
        portions.size(),
        threads,
        portion -> {
          locate(firstPage[portion], firstPage[portion + 1], firstRow[portion]);
          link(firstRow[portion], firstRow[portion + 1], shared);
        });
    overflow.finish(size);
  }

  /** Copies records into pages, but for those that {@code overflow} takes. */
  static List<byte[]> copy(RecordCursor records, SkewedKeyOverflow overflow) {
    List<byte[]> full = new ArrayList<>();
    ByteArrayBuilder page = new ByteArrayBuilder();
    while (records.next()) {
      if (!overflow.take(records.key(), records.payload())) {
        if (page.size() >= PAGE_BYTES) {
          full.add(page.toArray());
          page.clear();
        }
        RecordCursor.append(page, records.key(), records.payload());
      }
    }
    full.add(page.toArray());
    return full;
  }

  SkewedKeyOverflow overflow() {
    return overflow;
  }

  int size() {
    return rows.length / 2;
  }

  /** The first row that has the key, or {@link #NONE}. */
  int first(Slice key, int hash) {
    return (int) slots[slotOf(key, hash)] - 1;
  }

  /** The same, in a table of dense keys. */
  int first(long key) {
    int number = requireNonNull(denseKeys).numberOf(key);
    return number < 0 ? NONE : firstRows[number] - 1;
  }

  /** The next row that has the same key, or {@link #NONE}. */
  int next(int row) {
    return (int) rows[2 * row + 1];
  }

  byte[] page(int row) {
    return pages[(int) (rows[2 * row] >>> 32)];
  }

  int offset(int row) {
    return (int) rows[2 * row];
  }

  private static int countRecords(List<byte[]> pages) {
    int count = 0;
    for (byte[] page : pages) {
      for (int offset = 0; offset < page.length; offset += RecordCursor.length(page, offset)) {
        count++;
      }
    }
    return count;
  }

  private void locate(int fromPage, int toPage, int firstRow) {
    for (int number = fromPage, row = firstRow; number < toPage; number++) {
      byte[] page = pages[number];
      for (int offset = 0; offset < page.length; offset += RecordCursor.length(page, offset)) {
        rows[2 * row++] = (long) number << 32 | offset;
      }
    }
  }

  /** Chains the rows of each key. Iterates backwards, so that they are found in insertion order. */
  private void link(int fromRow, int toRow, boolean shared) {
    Slice key = new Slice();
    CompactKey hasher = new CompactKey();
    for (int row = toRow - 1; row >= fromRow; row--) {
      key.set(
          page(row),
          RecordCursor.keyOffset(offset(row)),
          RecordCursor.keyLength(page(row), offset(row)));
      if (denseKeys != null) {
        int number = denseKeys.numberOf(RowReader.onlyInteger(key));
        rows[2 * row + 1] = firstRows[number] - 1L;
        firstRows[number] = row + 1;
      } else {
        insert(key, (int) hasher.read(key), row, shared);
      }
    }
  }

  /** Other threads may take an empty slot at the same time, but never for the same key. */
  private void insert(Slice key, int hash, int row, boolean shared) {
    long filled = (long) hash << 32 | (row + 1);
    for (int at = hash & (slots.length - 1); ; at = (at + 1) & (slots.length - 1)) {
      long slot = shared ? (long) SLOTS.getAcquire(slots, at) : slots[at];
      if (slot == 0
          ? !shared || SLOTS.compareAndSet(slots, at, 0L, filled)
          : holds(slot, key, hash)) {
        rows[2 * row + 1] = (int) slot - 1L;
        slots[at] = filled;
        return;
      }
    }
  }

  /** Returns the slot that holds the key, or else an empty one. */
  private int slotOf(Slice key, int hash) {
    int mask = slots.length - 1;
    int at = hash & mask;
    while (slots[at] != 0 && !holds(slots[at], key, hash)) {
      at = (at + 1) & mask;
    }
    return at;
  }

  private boolean holds(long slot, Slice key, int hash) {
    if ((int) (slot >>> 32) != hash) {
      return false;
    }
    int row = (int) slot - 1;
    byte[] page = page(row);
    return key.sameAs(
        page, RecordCursor.keyOffset(offset(row)), RecordCursor.keyLength(page, offset(row)));
  }
}
