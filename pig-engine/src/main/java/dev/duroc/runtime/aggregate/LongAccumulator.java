package dev.duroc.runtime.aggregate;

import dev.duroc.row.RowReader;
import dev.duroc.row.RowWriter;
import java.util.Arrays;

/** Aggregates integers, dates and times. */
public final class LongAccumulator implements Accumulator {
  private final AccumulatorKind kind;
  private long[] states = new long[16];
  private boolean[] started = new boolean[16];

  LongAccumulator(AccumulatorKind kind) {
    this.kind = kind;
  }

  @Override
  public void start(int group) {
    if (group == states.length) {
      states = Arrays.copyOf(states, 2 * group);
      started = Arrays.copyOf(started, 2 * group);
    }
    states[group] = 0;
    started[group] = kind.startsFromZero();
  }

  /** Adds one to a count. */
  public void increment(int group) {
    states[group]++;
  }

  public void add(int group, long value) {
    states[group] = started[group] ? kind.combineLongs(states[group], value) : value;
    started[group] = true;
  }

  @Override
  public void write(int group, RowWriter out) {
    if (started[group]) {
      out.writeLong(states[group]);
    } else {
      out.writeNull();
    }
  }

  @Override
  public void merge(int group, RowReader in) {
    if (!in.skipIfNull()) {
      add(group, in.readLong());
    }
  }
}
