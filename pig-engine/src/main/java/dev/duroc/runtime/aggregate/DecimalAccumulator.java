package dev.duroc.runtime.aggregate;

import static java.util.Objects.requireNonNull;

import dev.duroc.row.MutableDecimal;
import dev.duroc.row.RowReader;
import dev.duroc.row.RowWriter;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Sums decimals, in longs as far as they fit. */
public final class DecimalAccumulator implements Accumulator {
  /** The scales that mark a group with no value yet, and one whose sum is in {@link #large}. */
  private static final int EMPTY = Integer.MIN_VALUE;

  private static final int LARGE = EMPTY + 1;

  private final MutableDecimal partial = new MutableDecimal();
  private final MutableDecimal sum = new MutableDecimal();
  private final Map<Integer, BigDecimal> large = new HashMap<>();
  private long[] digits = new long[16];
  private int[] scales = new int[16];

  @Override
  public void start(int group) {
    if (group == digits.length) {
      digits = Arrays.copyOf(digits, 2 * group);
      scales = Arrays.copyOf(scales, 2 * group);
    }
    scales[group] = EMPTY;
  }

  public void add(int group, MutableDecimal value) {
    long before = digits[group];
    long after = before + value.unscaled();
    if (scales[group] == value.scale()
        && value.fitsLong()
        && ((before ^ after) & (value.unscaled() ^ after)) >= 0) {
      digits[group] = after;
    } else {
      store(group, scales[group] == EMPTY ? value : sum.setToSum(load(group), value));
    }
  }

  @Override
  public void write(int group, RowWriter out) {
    if (scales[group] == EMPTY) {
      out.writeNull();
    } else {
      out.writeDecimal(load(group));
    }
  }

  @Override
  public void merge(int group, RowReader in) {
    if (!in.skipIfNull()) {
      in.readDecimal(partial);
      add(group, partial);
    }
  }

  private MutableDecimal load(int group) {
    return scales[group] == LARGE
        ? sum.set(requireNonNull(large.get(group)))
        : sum.set(digits[group], scales[group]);
  }

  private void store(int group, MutableDecimal value) {
    digits[group] = value.unscaled();
    scales[group] = value.fitsLong() ? value.scale() : LARGE;
    if (!value.fitsLong()) {
      large.put(group, value.toBigDecimal());
    }
  }
}
