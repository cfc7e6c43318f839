package dev.duroc.runtime.index;

import dev.duroc.value.Interval;
import org.jspecify.annotations.Nullable;

/**
 * The functions that turn bands and periods into bounds on an index. A bound may admit too much,
 * since the join's condition is still tested, but never too little.
 */
public final class IndexBounds {
  private static final double MICROS_PER_DAY = 86_400e6;

  private IndexBounds() {}

  /**
   * Returns {@code value + scale * offset}, moved outwards by more than any rounding error.
   *
   * @param direction 1 for an upper bound, and -1 for a lower
   * @param tolerance the greatest relative error of the arithmetic
   * @param wrapsAt the magnitude at which a difference of such values wraps around
   */
  public static double ofBand(
      int direction, double tolerance, double wrapsAt, double scale, Object value, Object offset) {
    double base = ((Number) value).doubleValue();
    double shift =
        scale
            * (offset instanceof Interval interval
                ? interval.wholeDays() * MICROS_PER_DAY + interval.microsOfDay()
                : ((Number) offset).doubleValue());
    double slack = tolerance * (Math.abs(base) + Math.abs(shift)) + Float.MIN_NORMAL;
    // No two values in this range are far enough apart to wrap around.
    boolean inRange = base > -wrapsAt / 16 && base < wrapsAt / 16 * 15;
    return inRange && Double.isFinite(slack)
        ? base + shift + direction * slack
        : direction * Double.POSITIVE_INFINITY;
  }

  /**
   * Returns the later end of a period if {@code direction} is 1, or else the earlier. A null end is
   * ignored.
   */
  public static @Nullable Long ofPeriod(int direction, @Nullable Long one, @Nullable Long other) {
    if (one == null || other == null) {
      return one == null ? other : one;
    }
    return direction * one.compareTo(other) > 0 ? one : other;
  }
}
