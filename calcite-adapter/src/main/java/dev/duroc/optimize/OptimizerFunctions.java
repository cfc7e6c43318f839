package dev.duroc.optimize;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sql.function.number.ArithmeticOperators;
import dev.duroc.value.Bag;
import dev.duroc.value.Tuple;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Collections;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** The runtime functions that rewritten plans call. */
public final class OptimizerFunctions {
  /** More significant digits than a double has. */
  private static final int STATISTIC_DIGITS = 20;

  private OptimizerFunctions() {}

  static RelDataType bagType(RelDataTypeFactory types) {
    return types.createArrayType(
        types.createArrayType(types.createSqlType(SqlTypeName.ANY), -1), -1);
  }

  /** Returns a bag with one tuple for each copy of a row in the result of INTERSECT or EXCEPT. */
  public static Bag copies(boolean intersect, boolean all, long... counts) {
    long copies = all ? counts[0] : Math.min(1, counts[0]);
    for (int i = 1; i < counts.length; i++) {
      copies = intersect ? Math.min(copies, counts[i]) : Math.max(0, copies - counts[i]);
    }
    return Bag.of(Collections.nCopies(Math.toIntExact(copies), Tuple.of()));
  }

  /** The bound of a RANGE frame over an integer key, which may lie outside the key's type. */
  public static BigDecimal frameBound(boolean lower, long key, long offset) {
    if (offset < 0) {
      throw negativeFrame();
    }
    return BigDecimal.valueOf(key).add(BigDecimal.valueOf(lower ? -offset : offset));
  }

  /**
   * The bound of a RANGE frame whose offset is infinite. If the key is the opposite infinity, the
   * bound admits every number.
   *
   * @param least whether the bound is the frame's least value, rather than its greatest
   */
  public static double infiniteFrameBound(boolean lower, boolean least, double key) {
    double offset = lower ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    return key == -offset
        ? (least ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY)
        : key + offset;
  }

  static DurocException negativeFrame() {
    return Diagnostic.error(ErrorCode.BAD_VALUE, "the size of a window's frame cannot be negative")
        .toException();
  }

  /** Converts a number to a decimal, so that sums of squares are exact. */
  public static BigDecimal toDecimal(Number number) {
    if (number instanceof BigDecimal decimal) {
      return decimal;
    } else if (!Double.isFinite(number.doubleValue())) {
      throw Diagnostic.unsupported(number + " in a statistic of two columns")
          .fix("filter out the values that are not finite")
          .toException();
    }
    return number instanceof Float real
        ? BigDecimal.valueOf(real.doubleValue())
        : new BigDecimal(number.toString());
  }

  public static double finiteOrZero(double number) {
    return Double.isFinite(number) ? number : 0;
  }

  /** Zero for a finite number, and NaN for any other. */
  public static double zeroOrNan(double number) {
    return Double.isFinite(number) ? 0 : Double.NaN;
  }

  /** Makes one bytea of several whose hexadecimal texts have been joined. */
  public static String joinedBytes(String texts) {
    return "\\x" + texts.replace("\\x", "");
  }

  public static BigDecimal product(BigDecimal one, BigDecimal other) {
    return one.multiply(other);
  }

  /**
   * The variance, or with {@code root} the standard deviation, of a sample or a population. That of
   * {@code exact} numbers has the scale of a quotient.
   */
  public static @Nullable BigDecimal variance(
      boolean exact,
      boolean sample,
      boolean root,
      long count,
      BigDecimal sum,
      BigDecimal sumOfSquares) {
    if (sample && count == 1) {
      return null;
    }
    BigDecimal n = BigDecimal.valueOf(count);
    BigDecimal dividend = n.multiply(sumOfSquares).subtract(sum.multiply(sum));
    BigDecimal divisor = n.multiply(sample ? n.subtract(BigDecimal.ONE) : n);
    if (dividend.signum() == 0) {
      return BigDecimal.ZERO;
    } else if (!exact) {
      MathContext digits = new MathContext(STATISTIC_DIGITS);
      BigDecimal variance = dividend.divide(divisor, digits);
      return root ? variance.sqrt(digits) : variance;
    }
    BigDecimal variance = ArithmeticOperators.divide(dividend, divisor);
    return root
        ? variance
            .sqrt(new MathContext(variance.precision() + STATISTIC_DIGITS))
            .setScale(variance.scale(), RoundingMode.HALF_UP)
        : variance;
  }
}
