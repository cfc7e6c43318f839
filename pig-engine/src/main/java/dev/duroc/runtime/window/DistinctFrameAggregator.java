package dev.duroc.runtime.window;

import static java.util.Objects.requireNonNull;

import dev.duroc.runtime.aggregate.AccumulatorKind;
import dev.duroc.value.Tuple;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates the distinct values of each window frame, by adding the rows that enter the frame and
 * removing those that leave it. Each distinct value has a leaf of a {@link SegmentTree}, so that no
 * function needs an inverse.
 */
final class DistinctFrameAggregator {
  /** A distinct value, and the number of rows of the frame that have it. */
  private static final class Entry {
    final Object value;
    int rows;
    int leaf;

    Entry(Object value) {
      this.value = value;
    }
  }

  private final AccumulatorKind kind;
  private final IntFunction<@Nullable Object> values;
  private final IntFunction<Tuple> keys;
  private final Map<Tuple, Entry> entries = new LinkedHashMap<>();
  private final Deque<Integer> freeLeaves = new ArrayDeque<>();
  private List<WindowFrames.Rows> previousFrame = List.of();

  /** Null until a value leaves the frame. Until then the result is {@link #running}. */
  private @Nullable SegmentTree tree;

  private @Nullable Object running;

  DistinctFrameAggregator(
      AccumulatorKind kind, IntFunction<@Nullable Object> values, IntFunction<Tuple> keys) {
    this.kind = kind;
    this.values = values;
    this.keys = keys;
  }

  @Nullable Object aggregate(List<WindowFrames.Rows> frame) {
    forEachRowExcept(previousFrame, frame, this::remove);
    forEachRowExcept(frame, previousFrame, this::add);
    previousFrame = frame;
    if (kind == AccumulatorKind.COUNT) {
      return (long) entries.size();
    }
    return tree == null ? running : tree.aggregate(0, tree.size());
  }

  /** Visits the rows of one frame that are not in another. The ranges of each are ascending. */
  private static void forEachRowExcept(
      List<WindowFrames.Rows> frame, List<WindowFrames.Rows> excluded, IntConsumer action) {
    for (WindowFrames.Rows rows : frame) {
      int row = rows.from();
      for (WindowFrames.Rows gap : excluded) {
        for (; row < Math.min(rows.to(), gap.from()); row++) {
          action.accept(row);
        }
        row = Math.max(row, gap.to());
      }
      for (; row < rows.to(); row++) {
        action.accept(row);
      }
    }
  }

  private void add(int row) {
    Object value = values.apply(row);
    if (value == null) {
      return;
    }
    Entry entry = entries.computeIfAbsent(keys.apply(row), unused -> new Entry(value));
    if (entry.rows++ > 0 || kind == AccumulatorKind.COUNT) {
      return;
    }
    if (tree == null) {
      running = kind.combineIgnoringNulls(running, value);
    } else if (freeLeaves.isEmpty()) {
      rebuild();
    } else {
      entry.leaf = freeLeaves.remove();
      tree.set(entry.leaf, value);
    }
  }

  private void remove(int row) {
    if (values.apply(row) == null) {
      return;
    }
    Tuple key = keys.apply(row);
    Entry entry = requireNonNull(entries.get(key));
    if (--entry.rows > 0) {
      return;
    }
    entries.remove(key);
    if (tree != null) {
      tree.set(entry.leaf, null);
      freeLeaves.add(entry.leaf);
    } else if (kind != AccumulatorKind.COUNT) {
      rebuild();
    }
  }

  /** Builds a tree with room for as many values again. */
  private void rebuild() {
    List<Entry> all = List.copyOf(entries.values());
    tree =
        new SegmentTree(
            kind, 2 * all.size() + 1, leaf -> leaf < all.size() ? all.get(leaf).value : null);
    for (int leaf = 0; leaf < tree.size(); leaf++) {
      if (leaf < all.size()) {
        all.get(leaf).leaf = leaf;
      } else {
        freeLeaves.add(leaf);
      }
    }
  }
}
