package dev.duroc.runtime.window;

import dev.duroc.memory.PagedList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/**
 * An index of the rows of a partition that a function considers: all rows or, under IGNORE NULLS,
 * those with a non-null value.
 *
 * @param rows maps each index below {@code count} to the row that it denotes
 * @param before the number of indexed rows that precede a row, or the end of the partition
 */
record NonNullRows(int count, IntUnaryOperator rows, IntUnaryOperator before) {
  static NonNullRows ofAll(WindowPartition partition) {
    return new NonNullRows(partition.size(), row -> row, row -> row);
  }

  static NonNullRows of(WindowPartition partition, IntPredicate counts) {
    PagedList rows = partition.newList();
    PagedList before = partition.newList();
    for (int row = 0; row < partition.size(); row++) {
      before.add(rows.size());
      if (counts.test(row)) {
        rows.add(row);
      }
    }
    before.add(rows.size());
    return new NonNullRows(rows.size(), rows::getInt, before::getInt);
  }

  /**
   * Returns the indexed row that is {@code distance} after a row (before it, if negative), or -1 if
   * there is none.
   */
  int shifted(int row, long distance) {
    if (distance == 0) {
      return row;
    }
    long index =
        distance < 0
            ? before.applyAsInt(row) + distance
            : before.applyAsInt(row + 1) + distance - 1;
    return index >= 0 && index < count ? rows.applyAsInt((int) index) : -1;
  }

  /** Returns the nth indexed row of a frame, counting from 1, or -1 if there is none. */
  int nth(List<WindowFrames.Rows> frame, long n) {
    long skip = n - 1;
    for (WindowFrames.Rows range : frame) {
      if (skip >= 0 && skip < countIn(range)) {
        return rows.applyAsInt(before.applyAsInt(range.from()) + (int) skip);
      }
      skip -= countIn(range);
    }
    return -1;
  }

  int last(List<WindowFrames.Rows> frame) {
    return nth(frame, frame.stream().mapToInt(this::countIn).sum());
  }

  private int countIn(WindowFrames.Rows range) {
    return before.applyAsInt(range.to()) - before.applyAsInt(range.from());
  }
}
