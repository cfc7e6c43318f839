package dev.duroc.row;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.sql.function.number.ArithmeticOperators;
import dev.duroc.sqltype.SqlValueParser;
import java.math.BigDecimal;
import java.util.stream.LongStream;

/**
 * A mutable decimal, which is to {@link BigDecimal} what a {@link Slice} is to a String. It
 * computes the same results, without allocating while they fit in a long. Its value is valid until
 * its owner moves to the next row.
 */
public final class MutableDecimal {
  private static final int MAX_DIGITS = 18;
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(MAX_DIGITS + 1).toArray();

  /**
   * The sentinel unscaled value of a number that does not fit in a long, and is held in {@link
   * #large}.
   */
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

  /**
   * Sets the value, padded with zeros to {@code newScale}, which must not be less than {@code
   * places}.
   */
  public void setPadded(long digits, int places, int newScale) {
    long padded = set(digits, places).unscaledAt(newScale);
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
    long sum = sum(left.unscaledAt(places), right.unscaledAt(places));
    return sum == TOO_LARGE ? set(left.toBigDecimal().add(right.toBigDecimal())) : set(sum, places);
  }

  public MutableDecimal setToDifference(MutableDecimal left, MutableDecimal right) {
    int places = Math.max(left.scale, right.scale);
    // Negating TOO_LARGE yields TOO_LARGE.
    long sum = sum(left.unscaledAt(places), -right.unscaledAt(places));
    return sum == TOO_LARGE
        ? set(left.toBigDecimal().subtract(right.toBigDecimal()))
        : set(sum, places);
  }

  public MutableDecimal setToProduct(MutableDecimal left, MutableDecimal right) {
    long product = product(left.unscaled, right.unscaled);
    return product == TOO_LARGE || left.scale + right.scale > SqlValueParser.MAX_SCALE
        ? set(ArithmeticOperators.multiply(left.toBigDecimal(), right.toBigDecimal()))
        : set(product, left.scale + right.scale);
  }

  public int compareWith(MutableDecimal other) {
    int places = Math.max(scale, other.scale);
    long left = unscaledAt(places);
    long right = other.unscaledAt(places);
    return left == TOO_LARGE || right == TOO_LARGE
        ? toBigDecimal().compareTo(other.toBigDecimal())
        : Long.compare(left, right);
  }

  /** Returns the unscaled value at a scale that is not less than the current one. */
  private long unscaledAt(int places) {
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
