package dev.duroc.runtime.window;

import dev.duroc.runtime.aggregate.AccumulatorKind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates the window frames of a partition, row by row. A frame that only extends the previous
 * frame is computed incrementally. Any other is combined from blocks of rows, of which only the few
 * at its edges need a {@link SegmentTree} in memory.
 */
final class FrameAggregator {
  private static final int BLOCK_ROWS = 1024;
  private static final int MAX_CACHED_BLOCKS = 8;

  private final AccumulatorKind kind;
  private final int size;
  private final IntFunction<@Nullable Object> values;
  private final Map<Integer, SegmentTree> blocks =
      new LinkedHashMap<>(2, 0.75f, /* accessOrder= */ true);
  private @Nullable SegmentTree totals;
  private WindowFrames.Rows runningFrame = new WindowFrames.Rows(0, 0);
  private @Nullable Object running;

  FrameAggregator(AccumulatorKind kind, int size, IntFunction<@Nullable Object> values) {
    this.kind = kind;
    this.size = size;
    this.values = values;
  }

  @Nullable Object aggregate(List<WindowFrames.Rows> frame) {
    Object result = kind.startsFromZero() ? 0L : null;
    for (WindowFrames.Rows rows : frame) {
      boolean extendsLast = rows.from() == 0 && rows.to() >= runningFrame.to();
      result =
          kind.combineIgnoringNulls(
              result, extendsLast ? extend(rows) : aggregate(rows.from(), rows.to()));
    }
    return result;
  }

  private @Nullable Object extend(WindowFrames.Rows rows) {
    running = kind.combineIgnoringNulls(running, aggregateByHalves(runningFrame.to(), rows.to()));
    runningFrame = rows;
    return running;
  }

  /** Aggregates a range by halves, so that lists of values are not copied once for each value. */
  private @Nullable Object aggregateByHalves(int from, int to) {
    if (to - from <= 1) {
      return from == to ? null : values.apply(from);
    }
    int middle = (from + to) >>> 1;
    return kind.combineIgnoringNulls(
        aggregateByHalves(from, middle), aggregateByHalves(middle, to));
  }

  private @Nullable Object aggregate(int from, int to) {
    int first = from / BLOCK_ROWS;
    int last = (to - 1) / BLOCK_ROWS;
    if (first == last) {
      return inBlock(first, from, to);
    }
    Object head = inBlock(first, from, (first + 1) * BLOCK_ROWS);
    Object middle = last == first + 1 ? null : totals().aggregate(first + 1, last);
    return kind.combineIgnoringNulls(
        kind.combineIgnoringNulls(head, middle), inBlock(last, last * BLOCK_ROWS, to));
  }

  private @Nullable Object inBlock(int block, int from, int to) {
    int start = block * BLOCK_ROWS;
    SegmentTree tree =
        blocks.computeIfAbsent(
            block,
            unused ->
                new SegmentTree(
                    kind, Math.min(BLOCK_ROWS, size - start), row -> values.apply(start + row)));
    if (blocks.size() > MAX_CACHED_BLOCKS) {
      blocks.remove(blocks.keySet().iterator().next());
    }
    return tree.aggregate(from - start, to - start);
  }

  private SegmentTree totals() {
    if (totals == null) {
      totals =
          new SegmentTree(
              kind,
              size / BLOCK_ROWS,
              block -> aggregateByHalves(block * BLOCK_ROWS, (block + 1) * BLOCK_ROWS));
    }
    return totals;
  }
}
