package dev.duroc.runtime.hash;

import dev.duroc.memory.Page;
import dev.duroc.memory.PageStore;
import dev.duroc.row.ByteArrayBuilder;
import dev.duroc.row.Slice;
import dev.duroc.runtime.RecordCursor;
import dev.duroc.value.Bytes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a join's heaviest keys, past the first few of each, in pages that can spill.
 * Splitting a table by hash cannot make room for one key.
 */
final class SkewedKeyOverflow {
  /** A search for any one match ends among these, and reads no page. */
  private static final int ROWS_IN_TABLE = 1024;

  private static final int PAGE_BYTES = 64 << 10;

  /** The rows of one key. */
  static final class Rows {
    final List<Page> pages = new ArrayList<>();
    private final ByteArrayBuilder unfinished = new ByteArrayBuilder();
    private final Slice key;
    private long count;

    /** The number of the first of these rows, among all of the join's table. */
    int firstNumber;

    private Rows(Bytes key) {
      this.key = new Slice().set(key.array(), 0, key.length());
    }
  }

  private final PageStore store;
  private final List<Rows> heavy;

  SkewedKeyOverflow(PageStore store, SkewedKeys keys) {
    this.store = store;
    this.heavy = keys.keys().stream().map(Rows::new).toList();
  }

  /** Takes a row unless it belongs in the table, and says whether it did. */
  boolean take(Slice key, Slice payload) {
    Rows rows = rowsOf(key);
    if (rows == null || ++rows.count <= ROWS_IN_TABLE) {
      return false;
    }
    RecordCursor.append(rows.unfinished, key, payload);
    if (rows.unfinished.size() >= PAGE_BYTES) {
      rows.pages.add(store.take(rows.unfinished));
    }
    return true;
  }

  /** Numbers the rows that were taken, after those of the table. */
  void finish(int tableSize) {
    long next = tableSize;
    for (Rows rows : heavy) {
      rows.pages.add(store.take(rows.unfinished));
      rows.firstNumber = Math.toIntExact(next);
      next += Math.max(0, rows.count - ROWS_IN_TABLE);
    }
  }

  @Nullable Rows rowsOf(Slice key) {
    for (int i = 0; i < heavy.size(); i++) {
      if (key.compareWith(heavy.get(i).key) == 0) {
        return heavy.get(i);
      }
    }
    return null;
  }

  /** All the rows that were taken, in the order of their numbers. */
  List<Page> pages() {
    return heavy.stream().flatMap(rows -> rows.pages.stream()).toList();
  }
}
