package dev.duroc.runtime.window;

import dev.duroc.runtime.aggregate.AccumulatorKind;
import dev.duroc.value.Tuple;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates the distinct values of each window frame. A frame that only extends the previous frame
 * is computed incrementally.
 */
final class DistinctFrameAggregator {
  private final AccumulatorKind kind;
  private final IntFunction<@Nullable Object> values;
  private final IntFunction<Tuple> keys;
  private final Set<Tuple> seen = new HashSet<>();
  private List<WindowFrames.Rows> previousFrame = List.of();
  private @Nullable Object result;

  DistinctFrameAggregator(
      AccumulatorKind kind, IntFunction<@Nullable Object> values, IntFunction<Tuple> keys) {
    this.kind = kind;
    this.values = values;
    this.keys = keys;
  }

  @Nullable Object aggregate(List<WindowFrames.Rows> frame) {
    if (frame.size() == 1
        && previousFrame.size() == 1
        && frame.get(0).from() == previousFrame.get(0).from()
        && frame.get(0).to() >= previousFrame.get(0).to()) {
      add(new WindowFrames.Rows(previousFrame.get(0).to(), frame.get(0).to()));
    } else {
      seen.clear();
      result = kind.startsFromZero() ? 0L : null;
      frame.forEach(this::add);
    }
    previousFrame = frame;
    return result;
  }

  private void add(WindowFrames.Rows rows) {
    for (int row = rows.from(); row < rows.to(); row++) {
      Object value = values.apply(row);
      if (value != null && seen.add(keys.apply(row))) {
        result = kind.combineIgnoringNulls(result, value);
      }
    }
  }
}
