package dev.duroc.row;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.math.BigDecimal;
import java.util.stream.LongStream;

/**
 * A changeable decimal, which is to {@link BigDecimal} what a {@link Slice} is to a String: it
 * gives the same results, in a long while they fit one, and makes no objects. It is valid until its
 * owner's next row.
 */
public final class MutableDecimal {
  private static final int MAX_DIGITS = 18;
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(MAX_DIGITS + 1).toArray();

  /** Stands for the digits of a number that does not fit, and is in {@link #large}. */
  private static final long TOO_LARGE = Long.MIN_VALUE;

  private long unscaled;
  private int scale;
  private BigDecimal large = BigDecimal.ZERO;

  @CanIgnoreReturnValue
  public MutableDecimal set(long digits, int places) {
    if (digits == TOO_LARGE) {
      return set(BigDecimal.valueOf(digits, places));
    }
    unscaled = digits;
    scale = places;
    return this;
  }

  @CanIgnoreReturnValue
  public MutableDecimal set(BigDecimal value) {
    scale = value.scale();
    large = value;
    unscaled =
        value.precision() <= MAX_DIGITS ? value.scaleByPowerOfTen(scale).longValue() : TOO_LARGE;
    return this;
  }

  @CanIgnoreReturnValue
  public MutableDecimal set(MutableDecimal other) {
    return other.fitsLong() ? set(other.unscaled, other.scale) : set(other.large);
  }

  /** Takes a number, and pads it with zeros to a scale that is no smaller than its own. */
  public void setPadded(long digits, int places, int newScale) {
    long padded = set(digits, places).at(newScale);
    if (padded == TOO_LARGE) {
      set(toBigDecimal().setScale(newScale));
    } else {
      set(padded, newScale);
    }
  }

  public boolean fitsLong() {
    return unscaled != TOO_LARGE;
  }

  public long unscaled() {
    return unscaled;
  }

  public int scale() {
    return scale;
  }

  public BigDecimal toBigDecimal() {
    return fitsLong() ? BigDecimal.valueOf(unscaled, scale) : large;
  }

  @CanIgnoreReturnValue
  public MutableDecimal setToSum(MutableDecimal left, MutableDecimal right) {
    int places = Math.max(left.scale, right.scale);
    long sum = sum(left.at(places), right.at(places));
    return sum == TOO_LARGE ? set(left.toBigDecimal().add(right.toBigDecimal())) : set(sum, places);
  }

  public MutableDecimal setToDifference(MutableDecimal left, MutableDecimal right) {
    int places = Math.max(left.scale, right.scale);
    // The negative of TOO_LARGE is itself.
    long sum = sum(left.at(places), -right.at(places));
    return sum == TOO_LARGE
        ? set(left.toBigDecimal().subtract(right.toBigDecimal()))
        : set(sum, places);
  }

  public MutableDecimal setToProduct(MutableDecimal left, MutableDecimal right) {
    long product = product(left.unscaled, right.unscaled);
    return product == TOO_LARGE
        ? set(left.toBigDecimal().multiply(right.toBigDecimal()))
        : set(product, left.scale + right.scale);
  }

  public int compareWith(MutableDecimal other) {
    int places = Math.max(scale, other.scale);
    long left = at(places);
    long right = other.at(places);
    return left == TOO_LARGE || right == TOO_LARGE
        ? toBigDecimal().compareTo(other.toBigDecimal())
        : Long.compare(left, right);
  }

  /** The digits at a scale that is no smaller. */
  private long at(int places) {
    if (places == scale) {
      return unscaled;
    }
    return (long) places - scale > MAX_DIGITS
        ? TOO_LARGE
        : product(unscaled, POWERS_OF_TEN[places - scale]);
  }

  private static long sum(long left, long right) {
    long sum = left + right;
    return left == TOO_LARGE || right == TOO_LARGE || ((left ^ sum) & (right ^ sum)) < 0
        ? TOO_LARGE
        : sum;
  }

  private static long product(long left, long right) {
    long product = left * right;
    return left == TOO_LARGE
            || right == TOO_LARGE
            || Math.multiplyHigh(left, right) != product >> (Long.SIZE - 1)
        ? TOO_LARGE
        : product;
  }
}
