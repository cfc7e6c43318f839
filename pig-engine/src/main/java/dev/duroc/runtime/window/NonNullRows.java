package dev.duroc.runtime.window;

import dev.duroc.memory.PagedList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/**
 * The rows of a partition that a function counts: all, or under IGNORE NULLS those with a value.
 *
 * @param rows the counted row at each index below {@code count}
 * @param before how many of the counted rows come before a row, or before the end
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

  /** The counted row that lies so far after a row, or before it if that is negative; or -1. */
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

  /** The nth counted row of a frame, from 1; or -1. */
  int nth(List<WindowFrames.Rows> frame, long n) {
    long skip = n - 1;
    for (WindowFrames.Rows stretch : frame) {
      if (skip >= 0 && skip < countIn(stretch)) {
        return rows.applyAsInt(before.applyAsInt(stretch.from()) + (int) skip);
      }
      skip -= countIn(stretch);
    }
    return -1;
  }

  int last(List<WindowFrames.Rows> frame) {
    return nth(frame, frame.stream().mapToInt(this::countIn).sum());
  }

  private int countIn(WindowFrames.Rows stretch) {
    return before.applyAsInt(stretch.to()) - before.applyAsInt(stretch.from());
  }
}
