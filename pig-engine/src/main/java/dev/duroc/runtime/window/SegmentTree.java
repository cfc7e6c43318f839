package dev.duroc.runtime.window;

import dev.duroc.runtime.aggregate.AccumulatorKind;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates any range of a sequence of values in logarithmic time. Node n holds the aggregate of
 * nodes 2n and 2n + 1.
 */
final class SegmentTree {
  private final AccumulatorKind kind;
  private final int size;
  private final @Nullable Object[] nodes;

  SegmentTree(AccumulatorKind kind, int size, IntFunction<@Nullable Object> values) {
    this.kind = kind;
    this.size = size;
    this.nodes = new Object[2 * size];
    for (int row = 0; row < size; row++) {
      nodes[size + row] = values.apply(row);
    }
    for (int node = size - 1; node > 0; node--) {
      nodes[node] = kind.combineIgnoringNulls(nodes[2 * node], nodes[2 * node + 1]);
    }
  }

  /**
   * Returns the aggregate of the values in {@code [from, to)}, combined in order, or null if they
   * are all null.
   */
  @Nullable Object aggregate(int from, int to) {
    Object fromStart = null;
    Object fromEnd = null;
    for (int low = size + from, high = size + to; low < high; low /= 2, high /= 2) {
      if (low % 2 == 1) {
        fromStart = kind.combineIgnoringNulls(fromStart, nodes[low++]);
      }
      if (high % 2 == 1) {
        fromEnd = kind.combineIgnoringNulls(nodes[--high], fromEnd);
      }
    }
    return kind.combineIgnoringNulls(fromStart, fromEnd);
  }

  int size() {
    return size;
  }

  void set(int index, @Nullable Object value) {
    nodes[size + index] = value;
    for (int node = (size + index) / 2; node > 0; node /= 2) {
      nodes[node] = kind.combineIgnoringNulls(nodes[2 * node], nodes[2 * node + 1]);
    }
  }
}
