package dev.duroc.sql.function.number;

import static dev.duroc.sql.function.base.ValueKind.BIGINT;
import static dev.duroc.sql.function.base.ValueKind.DOUBLE;
import static dev.duroc.sql.function.base.ValueKind.INTEGER;
import static dev.duroc.sql.function.base.ValueKind.NUMERIC;
import static dev.duroc.sql.function.base.ValueKind.TEXT;

import com.google.common.math.BigIntegerMath;
import com.google.common.math.LongMath;
import dev.duroc.sql.function.base.Failures;
import dev.duroc.sql.function.base.Overload;
import dev.duroc.sql.function.base.ValueKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;

/** Division with a remainder, and the bits and digits of numbers. */
public final class WholeNumbers {
  private static final int LARGEST_FACTORIAL = 32_177;

  private WholeNumbers() {}

  public static Overload.Family family() {
    Overload.Family family = new Overload.Family(WholeNumbers.class);
    for (ValueKind kind : List.of(INTEGER, BIGINT)) {
      family.add("&", List.of(kind, kind), kind, "and");
      family.add("|", List.of(kind, kind), kind, "or");
      family.add("#", List.of(kind, kind), kind, "xor");
      family.add("<<", List.of(kind, INTEGER), kind, "shiftLeft");
      family.add(">>", List.of(kind, INTEGER), kind, "shiftRight");
      family.add("TO_HEX", List.of(kind), TEXT, "toHex");
    }
    family.add("GCD", List.of(BIGINT, BIGINT), BIGINT, "gcd");
    family.add("LCM", List.of(BIGINT, BIGINT), BIGINT, "lcm");
    family.add("PMOD", List.of(BIGINT, BIGINT), BIGINT, "positiveRemainder");
    family.add("DIV", List.of(NUMERIC, NUMERIC), NUMERIC, "quotient");
    family.add("FACTORIAL", List.of(BIGINT), NUMERIC, "factorial");
    family.add("SCALE", List.of(NUMERIC), INTEGER, "scale");
    family.add("TRIM_SCALE", List.of(NUMERIC), NUMERIC, "trimScale");
    family.add("BIN", List.of(BIGINT), TEXT, "binary");
    family.add("HEX", List.of(BIGINT), TEXT, "hex");
    for (ValueKind kind : List.of(NUMERIC, DOUBLE)) {
      family.add("PMOD", List.of(kind, kind), kind, "positiveRemainder");
      family.add("WIDTH_BUCKET", List.of(kind, kind, kind, INTEGER), INTEGER, "bucket");
    }
    return family;
  }

  public static int and(int left, int right) {
    return left & right;
  }

  public static long and(long left, long right) {
    return left & right;
  }

  public static int or(int left, int right) {
    return left | right;
  }

  public static long or(long left, long right) {
    return left | right;
  }

  public static int xor(int left, int right) {
    return left ^ right;
  }

  public static long xor(long left, long right) {
    return left ^ right;
  }

  public static int shiftLeft(int value, int bits) {
    return value << bits;
  }

  public static long shiftLeft(long value, int bits) {
    return value << bits;
  }

  public static int shiftRight(int value, int bits) {
    return value >> bits;
  }

  public static long shiftRight(long value, int bits) {
    return value >> bits;
  }

  public static String toHex(int value) {
    return Integer.toHexString(value);
  }

  public static String toHex(long value) {
    return Long.toHexString(value);
  }

  public static String hex(long value) {
    return toHex(value).toUpperCase(Locale.ROOT);
  }

  public static String binary(long value) {
    return Long.toBinaryString(value);
  }

  public static long gcd(long left, long right) {
    return LongMath.gcd(MathFunctions.abs(left), MathFunctions.abs(right));
  }

  public static long lcm(long left, long right) {
    return left == 0 ? 0 : MathFunctions.abs(Arithmetic.multiply(left / gcd(left, right), right));
  }

  /** Hive's PMOD, which has the sign of the divisor. */
  public static long positiveRemainder(long value, long divisor) {
    return Math.floorMod(Arithmetic.remainder(value, divisor), divisor);
  }

  public static BigDecimal positiveRemainder(BigDecimal value, BigDecimal divisor) {
    return Arithmetic.remainder(Arithmetic.remainder(value, divisor).add(divisor), divisor);
  }

  public static double positiveRemainder(double value, double divisor) {
    return Arithmetic.remainder(Arithmetic.remainder(value, divisor) + divisor, divisor);
  }

  public static BigDecimal quotient(BigDecimal value, BigDecimal divisor) {
    if (divisor.signum() == 0) {
      throw Failures.divisionByZero();
    }
    return value.divide(divisor, 0, RoundingMode.DOWN);
  }

  public static BigDecimal factorial(long count) {
    if (count < 0 || count > LARGEST_FACTORIAL) {
      throw Failures.badArgument("FACTORIAL takes numbers from 0 to " + LARGEST_FACTORIAL);
    }
    return new BigDecimal(BigIntegerMath.factorial((int) count));
  }

  public static int scale(BigDecimal value) {
    return value.scale();
  }

  public static BigDecimal trimScale(BigDecimal value) {
    return value.setScale(
        Math.max(0, value.stripTrailingZeros().scale()), RoundingMode.UNNECESSARY);
  }

  /** Which of so many equal stretches holds the value: 0 before the first, and one more after. */
  public static int bucket(BigDecimal value, BigDecimal start, BigDecimal end, int count) {
    requireBuckets(count > 0 && start.compareTo(end) != 0);
    BigDecimal distance = value.subtract(start).multiply(BigDecimal.valueOf(count));
    return bucket(distance.divide(end.subtract(start), 0, RoundingMode.FLOOR).doubleValue(), count);
  }

  public static int bucket(double value, double start, double end, int count) {
    requireBuckets(
        count > 0 && start != end && Double.isFinite(end - start) && !Double.isNaN(value));
    return bucket(Math.floor(count * (value - start) / (end - start)), count);
  }

  private static int bucket(double bucketsBefore, int count) {
    return Arithmetic.add((int) Math.max(-1, Math.min(bucketsBefore, count)), 1);
  }

  private static void requireBuckets(boolean sound) {
    if (!sound) {
      throw Failures.badArgument(
          "WIDTH_BUCKET needs a number, two different bounds and a count above zero");
    }
  }
}
