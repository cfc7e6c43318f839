package dev.duroc.runtime.window;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The rows of a partition that a function counts: all, or under IGNORE NULLS those with a value.
 */
final class Presence {
  private final int[] rows;

  /** How many of the counted rows come before each row, and before the end. */
  private final int[] before;

  Presence(int size, IntPredicate counts) {
    rows = IntStream.range(0, size).filter(counts).toArray();
    before = new int[size + 1];
    for (int row = 0; row < size; row++) {
      before[row + 1] = before[row] + (counts.test(row) ? 1 : 0);
    }
  }

  /** The counted row that lies so far after a row, or before it if that is negative; or -1. */
  int shifted(int row, long distance) {
    if (distance == 0) {
      return row;
    }
    long index = distance < 0 ? before[row] + distance : before[row + 1] + distance - 1;
    return index >= 0 && index < rows.length ? rows[(int) index] : -1;
  }

  /** The nth counted row of a frame, from 1; or -1. */
  int nth(List<Frames.Rows> frame, long n) {
    long skip = n - 1;
    for (Frames.Rows stretch : frame) {
      if (skip >= 0 && skip < count(stretch)) {
        return rows[before[stretch.from()] + (int) skip];
      }
      skip -= count(stretch);
    }
    return -1;
  }

  int last(List<Frames.Rows> frame) {
    return nth(frame, frame.stream().mapToInt(this::count).sum());
  }

  private int count(Frames.Rows stretch) {
    return before[stretch.to()] - before[stretch.from()];
  }
}
