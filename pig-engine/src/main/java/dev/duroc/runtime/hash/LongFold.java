package dev.duroc.runtime.hash;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.row.RowReader;
import dev.duroc.row.RowWriter;
import java.util.Arrays;

/** Folds integers, dates and times. */
public final class LongFold implements Fold {
  private final FoldKind kind;
  private long[] states = new long[16];
  private boolean[] started = new boolean[16];

  LongFold(FoldKind kind) {
    this.kind = kind;
  }

  @Override
  public void start(int group) {
    if (group == states.length) {
      states = Arrays.copyOf(states, 2 * group);
      started = Arrays.copyOf(started, 2 * group);
    }
    states[group] = 0;
    started[group] = kind == FoldKind.COUNT || kind == FoldKind.SUM_OF_COUNTS;
  }

  public void add(int group, long value) {
    states[group] = started[group] ? combine(states[group], value) : value;
    started[group] = true;
  }

  private long combine(long state, long value) {
    if (kind == FoldKind.LONG_MIN) {
      return Math.min(state, value);
    } else if (kind == FoldKind.LONG_MAX) {
      return Math.max(state, value);
    }
    long sum = state + value;
    if (((state ^ sum) & (value ^ sum)) < 0 && kind == FoldKind.LONG_SUM) {
      throw Diagnostic.error(ErrorCode.OUT_OF_RANGE, "a SUM is too large for BIGINT")
          .fix("cast its argument to DECIMAL")
          .toException();
    }
    return sum;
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
