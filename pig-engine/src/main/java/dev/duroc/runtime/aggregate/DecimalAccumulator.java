package dev.duroc.runtime.aggregate;

import dev.duroc.row.MutableDecimal;
import dev.duroc.row.RowReader;
import dev.duroc.row.RowWriter;
import java.util.Arrays;

/** Sums decimals. */
public final class DecimalAccumulator implements Accumulator {
  private final MutableDecimal partial = new MutableDecimal();
  private MutableDecimal[] sums = new MutableDecimal[16];
  private boolean[] started = new boolean[16];

  @Override
  public void start(int group) {
    if (group == sums.length) {
      sums = Arrays.copyOf(sums, 2 * group);
      started = Arrays.copyOf(started, 2 * group);
    }
    if (sums[group] == null) {
      sums[group] = new MutableDecimal();
    }
    started[group] = false;
  }

  public void add(int group, MutableDecimal value) {
    MutableDecimal sum = sums[group];
    if (started[group]) {
      sum.setToSum(sum, value);
    } else {
      sum.set(value);
      started[group] = true;
    }
  }

  @Override
  public void write(int group, RowWriter out) {
    if (started[group]) {
      out.writeDecimal(sums[group]);
    } else {
      out.writeNull();
    }
  }

  @Override
  public void merge(int group, RowReader in) {
    if (!in.skipIfNull()) {
      in.readDecimal(partial);
      add(group, partial);
    }
  }
}
