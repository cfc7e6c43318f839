package dev.duroc.sql.function.number;

import static dev.duroc.sql.function.base.TypeFamily.BIGINT;
import static dev.duroc.sql.function.base.TypeFamily.DOUBLE;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.NUMERIC;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;

import com.google.common.math.BigIntegerMath;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;

/** Functions for integer division, remainders, and the bits and digits of numbers. */
public final class IntegerFunctions {
  private static final int MAX_FACTORIAL = 32_177;

  private IntegerFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(IntegerFunctions.class, FunctionCategory.NUMBERS);
    family.overloads("&").binary("and", INTEGER, BIGINT);
    family.overloads("|").binary("or", INTEGER, BIGINT);
    family.overloads("~").unary("not", INTEGER, BIGINT);
    family.overloads("#").binary("xor", INTEGER, BIGINT);
    family
        .overloads("<<")
        .implementedBy("shiftLeft", List.of(INTEGER, INTEGER), INTEGER)
        .implementedBy("shiftLeft", List.of(BIGINT, INTEGER), BIGINT);
    family
        .overloads(">>")
        .implementedBy("shiftRight", List.of(INTEGER, INTEGER), INTEGER)
        .implementedBy("shiftRight", List.of(BIGINT, INTEGER), BIGINT);
    family
        .function("BITAND(integer, integer)", "The bitwise AND.")
        .sameAs("&")
        .example("BITAND(6, 3)", "2");
    family
        .function("BITOR(integer, integer)", "The bitwise OR.")
        .sameAs("|")
        .example("BITOR(6, 3)", "7");
    family
        .function("BITXOR(integer, integer)", "The bitwise exclusive OR.")
        .sameAs("#")
        .example("BITXOR(6, 3)", "5");
    family
        .function("BITNOT(integer)", "The number with each bit flipped.")
        .unary("not", INTEGER, BIGINT)
        .example("BITNOT(6)", "-7");
    family
        .function("BIT_COUNT(integer)", "How many bits are set.")
        .implementedBy("bitCount", List.of(BIGINT), BIGINT)
        .example("BIT_COUNT(7)", "3");
    family
        .function("TO_HEX(integer)", "The number in hexadecimal.")
        .implementedBy("toHex", List.of(INTEGER), TEXT)
        .implementedBy("toHex", List.of(BIGINT), TEXT)
        .example("TO_HEX(255)", "ff");
    family
        .function("GCD(integer, integer)", "The greatest common divisor.")
        .binary("gcd", INTEGER, BIGINT, NUMERIC)
        .example("GCD(12, 18)", "6");
    family
        .function("LCM(integer, integer)", "The least common multiple.")
        .binary("lcm", INTEGER, BIGINT, NUMERIC)
        .example("LCM(4, 6)", "12");
    family
        .function("PMOD(number, divisor)", "The remainder, with the sign of the divisor.")
        .binary("positiveRemainder", BIGINT, NUMERIC, DOUBLE)
        .example("PMOD(-7, 3)", "2");
    family
        .function("DIV(number, divisor)", "The quotient without its fraction.")
        .implementedBy("quotient", List.of(NUMERIC, NUMERIC), NUMERIC)
        .example("DIV(7, 2)", "3");
    family
        .function("FACTORIAL(integer)", "The product of the integers from 1 to that number.")
        .implementedBy("factorial", List.of(BIGINT), NUMERIC)
        .example("FACTORIAL(5)", "120");
    family
        .function("SCALE(decimal)", "The number of digits after the decimal point.")
        .implementedBy("scale", List.of(NUMERIC), INTEGER)
        .example("SCALE(1.250)", "3");
    family
        .function(
            "MIN_SCALE(decimal)", "The number of digits after the point, without trailing zeros.")
        .implementedBy("minScale", List.of(NUMERIC), INTEGER)
        .example("MIN_SCALE(1.250)", "2");
    family
        .function("TRIM_SCALE(decimal)", "The number without trailing zeros in its fraction.")
        .implementedBy("trimScale", List.of(NUMERIC), NUMERIC)
        .example("TRIM_SCALE(1.250)", "1.25");
    family
        .function("BIN(integer)", "The number in binary.")
        .implementedBy("binary", List.of(BIGINT), TEXT)
        .example("BIN(5)", "101");
    family.overloads("HEX").implementedBy("hex", List.of(BIGINT), TEXT);
    family
        .function(
            "WIDTH_BUCKET(number, low, high, count)",
            "Which of count equal ranges contains the number.")
        .implementedBy("bucket", List.of(NUMERIC, NUMERIC, NUMERIC, INTEGER), INTEGER)
        .implementedBy("bucket", List.of(DOUBLE, DOUBLE, DOUBLE, INTEGER), INTEGER)
        .example("WIDTH_BUCKET(35, 0, 100, 10)", "4");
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

  public static int not(int bits) {
    return ~bits;
  }

  public static long not(long bits) {
    return ~bits;
  }

  public static long bitCount(long bits) {
    return Long.bitCount(bits);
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

  public static int gcd(int left, int right) {
    return ArithmeticOperators.narrow(gcd((long) left, right));
  }

  public static long gcd(long left, long right) {
    return MathFunctions.abs(right == 0 ? left : gcd(right, left % right));
  }

  public static BigDecimal gcd(BigDecimal left, BigDecimal right) {
    int scale = Math.max(left.scale(), right.scale());
    return new BigDecimal(
        left.setScale(scale).unscaledValue().gcd(right.setScale(scale).unscaledValue()), scale);
  }

  public static int lcm(int left, int right) {
    return ArithmeticOperators.narrow(lcm((long) left, right));
  }

  public static BigDecimal lcm(BigDecimal left, BigDecimal right) {
    BigDecimal multiple =
        left.signum() == 0 ? left : quotient(left, gcd(left, right)).multiply(right).abs();
    return multiple.setScale(Math.max(left.scale(), right.scale()));
  }

  public static long lcm(long left, long right) {
    return left == 0 || right == 0
        ? 0
        : MathFunctions.abs(ArithmeticOperators.multiply(left / gcd(left, right), right));
  }

  /** Hive's PMOD, which has the sign of the divisor. */
  public static long positiveRemainder(long value, long divisor) {
    return Math.floorMod(ArithmeticOperators.remainder(value, divisor), divisor);
  }

  public static BigDecimal positiveRemainder(BigDecimal value, BigDecimal divisor) {
    return ArithmeticOperators.remainder(
        ArithmeticOperators.remainder(value, divisor).add(divisor), divisor);
  }

  public static double positiveRemainder(double value, double divisor) {
    return ArithmeticOperators.remainder(
        ArithmeticOperators.remainder(value, divisor) + divisor, divisor);
  }

  public static BigDecimal quotient(BigDecimal value, BigDecimal divisor) {
    if (divisor.signum() == 0) {
      throw FunctionErrors.divisionByZero();
    }
    return value.divide(divisor, 0, RoundingMode.DOWN);
  }

  public static BigDecimal factorial(long count) {
    if (count < 0 || count > MAX_FACTORIAL) {
      throw FunctionErrors.badArgument("FACTORIAL takes numbers from 0 to " + MAX_FACTORIAL);
    }
    return new BigDecimal(BigIntegerMath.factorial((int) count));
  }

  public static int scale(BigDecimal value) {
    return value.scale();
  }

  public static int minScale(BigDecimal value) {
    return trimScale(value).scale();
  }

  public static BigDecimal trimScale(BigDecimal value) {
    return value.setScale(
        Math.max(0, value.stripTrailingZeros().scale()), RoundingMode.UNNECESSARY);
  }

  /**
   * WIDTH_BUCKET: which of {@code count} equal-width buckets contains the value; 0 before the
   * first, and {@code count + 1} after the last.
   */
  public static int bucket(BigDecimal value, BigDecimal start, BigDecimal end, int count) {
    requireBuckets(count > 0 && start.compareTo(end) != 0);
    BigDecimal distance = value.subtract(start).multiply(BigDecimal.valueOf(count));
    BigDecimal before = ArithmeticOperators.divide(distance, end.subtract(start));
    boolean outside = distance.signum() * end.compareTo(start) < 0;
    return bucket(outside ? -1 : before.setScale(0, RoundingMode.FLOOR).doubleValue(), count);
  }

  public static int bucket(double value, double start, double end, int count) {
    requireBuckets(
        count > 0 && start != end && Double.isFinite(end - start) && !Double.isNaN(value));
    return bucket(Math.floor(count * (value - start) / (end - start)), count);
  }

  private static int bucket(double bucketsBefore, int count) {
    return ArithmeticOperators.add((int) Math.max(-1, Math.min(bucketsBefore, count)), 1);
  }

  private static void requireBuckets(boolean valid) {
    if (!valid) {
      throw FunctionErrors.badArgument(
          "WIDTH_BUCKET needs a number, two different bounds and a count above zero");
    }
  }
}
