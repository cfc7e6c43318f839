package dev.duroc.runtime.hash;

import dev.duroc.row.ByteArrayBuilder;
import dev.duroc.row.CompactKey;
import dev.duroc.row.Slice;
import dev.duroc.runtime.RecordCursor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The build side of a hash join: a table of records by key. It is immutable once built, so tasks
 * can share it.
 */
final class HashJoinBuildTable {
  static final int NONE = -1;

  /** The approximate overhead per row, in addition to its record. */
  static final int BYTES_PER_ROW = 40;

  private static final int PAGE_BYTES = 256 << 10;

  private final byte[][] pages;

  /**
   * Two entries for each row: its page and offset, in the high and low halves, and the next row
   * with the same key.
   */
  private long[] rows = new long[32];

  /**
   * Open addressing. An empty slot is zero; any other has 32 bits of a key's hash in its high half,
   * and the key's first row plus one in its low half.
   */
  private final long[] slots;

  private int size;

  private final SkewedKeyOverflow overflow;

  HashJoinBuildTable(RecordCursor records, SkewedKeyOverflow overflow) {
    this.overflow = overflow;
    List<byte[]> full = new ArrayList<>();
    ByteArrayBuilder page = new ByteArrayBuilder();
    while (records.next()) {
      if (overflow.take(records.key(), records.payload())) {
        continue;
      }
      if (page.size() >= PAGE_BYTES) {
        full.add(page.toArray());
        page.clear();
      }
      if (2 * size == rows.length) {
        rows = Arrays.copyOf(rows, 2 * rows.length);
      }
      rows[2 * size++] = (long) full.size() << 32 | page.size();
      RecordCursor.append(page, records.key(), records.payload());
    }
    full.add(page.toArray());
    this.pages = full.toArray(new byte[0][]);
    this.slots = new long[Integer.highestOneBit(3 * size + 1) * 2];
    link();
    overflow.finish(size);
  }

  /** Chains the rows of each key. Iterates backwards, so that they are found in insertion order. */
  private void link() {
    Slice key = new Slice();
    CompactKey hasher = new CompactKey();
    for (int row = size - 1; row >= 0; row--) {
      key.set(
          page(row),
          RecordCursor.keyOffset(offset(row)),
          RecordCursor.keyLength(page(row), offset(row)));
      int hash = (int) hasher.read(key);
      int at = slotOf(key, hash);
      rows[2 * row + 1] = (int) slots[at] - 1L;
      slots[at] = (long) hash << 32 | (row + 1);
    }
  }

  SkewedKeyOverflow overflow() {
    return overflow;
  }

  int size() {
    return size;
  }

  /** The first row that has the key, or {@link #NONE}. */
  int first(Slice key, int hash) {
    return (int) slots[slotOf(key, hash)] - 1;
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

  /** Returns the slot that holds the key, or else the empty slot where it would be inserted. */
  private int slotOf(Slice key, int hash) {
    int mask = slots.length - 1;
    int at = hash & mask;
    for (long slot = slots[at]; slot != 0; slot = slots[at]) {
      if ((int) (slot >>> 32) == hash && hasKey((int) slot - 1, key)) {
        break;
      }
      at = (at + 1) & mask;
    }
    return at;
  }

  private boolean hasKey(int row, Slice key) {
    byte[] page = page(row);
    return key.sameAs(
        page, RecordCursor.keyOffset(offset(row)), RecordCursor.keyLength(page, offset(row)));
  }
}
