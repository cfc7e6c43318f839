package dev.duroc.runtime.aggregate;

import dev.duroc.row.RowReader;
import dev.duroc.row.RowWriter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Aggregates values that have no primitive representation. */
public final class ObjectAccumulator implements Accumulator {
  private final AccumulatorKind kind;
  private @Nullable Object[] states = new Object[16];

  ObjectAccumulator(AccumulatorKind kind) {
    this.kind = kind;
  }

  @Override
  public void start(int group) {
    if (group == states.length) {
      states = Arrays.copyOf(states, 2 * group);
    }
    states[group] = null;
  }

  public void add(int group, Object value) {
    Object state = states[group];
    states[group] = state == null ? value : kind.combine(state, value);
  }

  @Override
  public void write(int group, RowWriter out) {
    out.writeValue(states[group]);
  }

  @Override
  public void merge(int group, RowReader in) {
    Object value = in.readValue();
    if (value != null) {
      add(group, value);
    }
  }
}
