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
 * Holds the build rows of a join's skewed keys, beyond the first few of each key, in pages that can
 * spill. Hash partitioning cannot divide the rows of a single key.
 */
final class SkewedKeyOverflow {
  /**
   * The number of rows of each skewed key that stay in the table. A probe that needs only one match
   * ends among these, and reads no page.
   */
  private static final int ROWS_IN_TABLE = 1024;

  private static final int PAGE_BYTES = 64 << 10;

  /** The overflow rows of one key. */
  static final class Rows {
    final List<Page> pages = new ArrayList<>();
    private final ByteArrayBuilder unfinished = new ByteArrayBuilder();
    private final Slice key;
    private long count;

    /** The number of the first of these rows, among all the rows of the build side. */
    int firstNumber;

    private Rows(Bytes key) {
      this.key = new Slice().set(key.array(), 0, key.length());
    }
  }

  private final PageStore store;
  private final List<Rows> skewed;

  SkewedKeyOverflow(PageStore store, SkewedKeys keys) {
    this.store = store;
    this.skewed = keys.keys().stream().map(Rows::new).toList();
  }

  /** Stores a row here unless it belongs in the table, and returns whether it was stored. */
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

  /** Numbers the overflow rows, continuing after the rows of the table. */
  void finish(int tableSize) {
    long next = tableSize;
    for (Rows rows : skewed) {
      rows.pages.add(store.take(rows.unfinished));
      rows.firstNumber = Math.toIntExact(next);
      next += Math.max(0, rows.count - ROWS_IN_TABLE);
    }
  }

  @Nullable Rows rowsOf(Slice key) {
    for (int i = 0; i < skewed.size(); i++) {
      if (key.compareWith(skewed.get(i).key) == 0) {
        return skewed.get(i);
      }
    }
    return null;
  }

  /** The pages of all the overflow rows, in row-number order. */
  List<Page> pages() {
    return skewed.stream().flatMap(rows -> rows.pages.stream()).toList();
  }
}
