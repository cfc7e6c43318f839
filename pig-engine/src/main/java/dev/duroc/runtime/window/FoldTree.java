package dev.duroc.runtime.window;

import dev.duroc.runtime.hash.FoldKind;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Folds any stretch of a partition in logarithmic time. Node n holds the fold of 2n and 2n + 1. */
final class FoldTree {
  private final FoldKind kind;
  private final int size;
  private final @Nullable Object[] nodes;

  FoldTree(FoldKind kind, int size, IntFunction<@Nullable Object> values) {
    this.kind = kind;
    this.size = size;
    this.nodes = new Object[2 * size];
    for (int row = 0; row < size; row++) {
      nodes[size + row] = values.apply(row);
    }
    for (int node = size - 1; node > 0; node--) {
      nodes[node] = combine(nodes[2 * node], nodes[2 * node + 1]);
    }
  }

  @Nullable Object fold(List<Frames.Rows> frame) {
    Object result = kind.startsFromZero() ? 0L : null;
    for (Frames.Rows rows : frame) {
      Object fromEnd = null;
      for (int low = size + rows.from(), high = size + rows.to(); low < high; low /= 2, high /= 2) {
        if (low % 2 == 1) {
          result = combine(result, nodes[low++]);
        }
        if (high % 2 == 1) {
          fromEnd = combine(nodes[--high], fromEnd);
        }
      }
      result = combine(result, fromEnd);
    }
    return result;
  }

  private @Nullable Object combine(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return left == null ? right : left;
    }
    return kind.combine(left, right);
  }
}
