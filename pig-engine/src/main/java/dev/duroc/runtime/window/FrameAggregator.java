package dev.duroc.runtime.window;

import dev.duroc.runtime.aggregate.AccumulatorKind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Folds the frames of a partition, one row's after another. A frame that only extends the one
 * before goes on from it. Any other is put together from blocks of rows, of which only the few at
 * its edges need a {@link SegmentTree} in memory.
 */
final class FrameAggregator {
  private static final int BLOCK_ROWS = 1024;
  private static final int OPEN_BLOCKS = 8;

  private final AccumulatorKind kind;
  private final int size;
  private final IntFunction<@Nullable Object> values;
  private final Map<Integer, SegmentTree> blocks =
      new LinkedHashMap<>(2, 0.75f, /* accessOrder= */ true);
  private @Nullable SegmentTree totals;
  private WindowFrames.Rows folded = new WindowFrames.Rows(0, 0);
  private @Nullable Object running;

  FrameAggregator(AccumulatorKind kind, int size, IntFunction<@Nullable Object> values) {
    this.kind = kind;
    this.size = size;
    this.values = values;
  }

  @Nullable Object fold(List<WindowFrames.Rows> frame) {
    Object result = kind.startsFromZero() ? 0L : null;
    for (WindowFrames.Rows rows : frame) {
      boolean extendsLast = rows.from() == 0 && rows.to() >= folded.to();
      result =
          kind.combinePresent(result, extendsLast ? extend(rows) : fold(rows.from(), rows.to()));
    }
    return result;
  }

  private @Nullable Object extend(WindowFrames.Rows rows) {
    running = kind.combinePresent(running, inTurn(folded.to(), rows.to()));
    folded = rows;
    return running;
  }

  /** Halves are folded first, so that lists of values are not copied once for each value. */
  private @Nullable Object inTurn(int from, int to) {
    if (to - from <= 1) {
      return from == to ? null : values.apply(from);
    }
    int middle = (from + to) >>> 1;
    return kind.combinePresent(inTurn(from, middle), inTurn(middle, to));
  }

  private @Nullable Object fold(int from, int to) {
    int first = from / BLOCK_ROWS;
    int last = (to - 1) / BLOCK_ROWS;
    if (first == last) {
      return inBlock(first, from, to);
    }
    Object head = inBlock(first, from, (first + 1) * BLOCK_ROWS);
    Object middle = last == first + 1 ? null : totals().fold(first + 1, last);
    return kind.combinePresent(
        kind.combinePresent(head, middle), inBlock(last, last * BLOCK_ROWS, to));
  }

  private @Nullable Object inBlock(int block, int from, int to) {
    int start = block * BLOCK_ROWS;
    SegmentTree tree =
        blocks.computeIfAbsent(
            block,
            unused ->
                new SegmentTree(
                    kind, Math.min(BLOCK_ROWS, size - start), row -> values.apply(start + row)));
    if (blocks.size() > OPEN_BLOCKS) {
      blocks.remove(blocks.keySet().iterator().next());
    }
    return tree.fold(from - start, to - start);
  }

  private SegmentTree totals() {
    if (totals == null) {
      totals =
          new SegmentTree(
              kind,
              size / BLOCK_ROWS,
              block -> inTurn(block * BLOCK_ROWS, (block + 1) * BLOCK_ROWS));
    }
    return totals;
  }
}
