package dev.duroc.sql.function.number;

import static dev.duroc.sql.function.base.TypeFamily.BIGINT;
import static dev.duroc.sql.function.base.TypeFamily.DOUBLE;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.NUMERIC;
import static dev.duroc.sql.function.base.TypeFamily.REAL;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sqltype.SqlValueParser;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** The arithmetic operators. Overflow and division by zero are errors. */
public final class ArithmeticOperators {
  /** The digits of a double that survive a cast to DECIMAL. */
  private static final MathContext RELIABLE_DIGITS = new MathContext(15, RoundingMode.HALF_EVEN);

  /** PostgreSQL computes a quotient to at least this many digits, counted in groups of four. */
  private static final int QUOTIENT_DIGITS = 16;

  private static final int GROUP = 4;
  private static final int MAX_SCALE = 1000;

  private ArithmeticOperators() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(ArithmeticOperators.class, FunctionCategory.NUMBERS);
    family.overloads("+").binary("add", INTEGER, BIGINT, NUMERIC, REAL, DOUBLE);
    family
        .overloads("-")
        .binary("subtract", INTEGER, BIGINT, NUMERIC, REAL, DOUBLE)
        .unary("negate", INTEGER, BIGINT, NUMERIC, DOUBLE, REAL);
    family.overloads("*").binary("multiply", INTEGER, BIGINT, NUMERIC, REAL, DOUBLE);
    family.overloads("/").binary("divide", INTEGER, BIGINT, NUMERIC, REAL, DOUBLE);
    family
        .function("MOD(number, divisor)", "The remainder, with the sign of the number.")
        .binary("remainder", INTEGER, BIGINT, NUMERIC, DOUBLE)
        .example("MOD(-7, 3)", "-1");
    family.overloads("%").sameAs("MOD");
    return family;
  }

  public static int add(int left, int right) {
    return narrow((long) left + right);
  }

  public static long add(long left, long right) {
    try {
      return Math.addExact(left, right);
    } catch (ArithmeticException overflow) {
      throw FunctionErrors.bigintOverflow();
    }
  }

  public static BigDecimal add(BigDecimal left, BigDecimal right) {
    return left.add(right);
  }

  public static float add(float left, float right) {
    return (float) checked(left + right, left, right);
  }

  public static double add(double left, double right) {
    return checked(left + right, left, right);
  }

  public static int subtract(int left, int right) {
    return narrow((long) left - right);
  }

  public static long subtract(long left, long right) {
    try {
      return Math.subtractExact(left, right);
    } catch (ArithmeticException overflow) {
      throw FunctionErrors.bigintOverflow();
    }
  }

  public static BigDecimal subtract(BigDecimal left, BigDecimal right) {
    return left.subtract(right);
  }

  public static float subtract(float left, float right) {
    return (float) checked(left - right, left, right);
  }

  public static double subtract(double left, double right) {
    return checked(left - right, left, right);
  }

  public static int multiply(int left, int right) {
    return narrow((long) left * right);
  }

  public static long multiply(long left, long right) {
    try {
      return Math.multiplyExact(left, right);
    } catch (ArithmeticException overflow) {
      throw FunctionErrors.bigintOverflow();
    }
  }

  public static BigDecimal multiply(BigDecimal left, BigDecimal right) {
    BigDecimal product = left.multiply(right);
    return product.scale() > SqlValueParser.MAX_SCALE
        ? product.setScale(SqlValueParser.MAX_SCALE, RoundingMode.HALF_UP)
        : product;
  }

  public static float multiply(float left, float right) {
    return (float) checkedNonzero(left * right, left, right);
  }

  public static double multiply(double left, double right) {
    return checkedNonzero(left * right, left, right);
  }

  public static int divide(int left, int right) {
    return narrow(divide((long) left, right));
  }

  public static long divide(long left, long right) {
    requireDivisor(right != 0);
    return right == -1 ? negate(left) : left / right;
  }

  public static BigDecimal divide(BigDecimal left, BigDecimal right) {
    requireDivisor(right.signum() != 0);
    int groups = weight(left) - weight(right) - (leadingGroup(left) <= leadingGroup(right) ? 1 : 0);
    int scale = Math.max(QUOTIENT_DIGITS - groups * GROUP, Math.max(left.scale(), right.scale()));
    return left.divide(right, Math.min(scale, MAX_SCALE), RoundingMode.HALF_UP);
  }

  public static float divide(float left, float right) {
    requireDivisor(right != 0 || Float.isNaN(left));
    return (float) checkedNonzero(left / right, left, right);
  }

  public static double divide(double left, double right) {
    requireDivisor(right != 0 || Double.isNaN(left));
    return checkedNonzero(left / right, left, right);
  }

  public static int remainder(int left, int right) {
    requireDivisor(right != 0);
    return left % right;
  }

  public static long remainder(long left, long right) {
    requireDivisor(right != 0);
    return left % right;
  }

  public static BigDecimal remainder(BigDecimal left, BigDecimal right) {
    requireDivisor(right.signum() != 0);
    return left.remainder(right)
        .setScale(Math.max(left.scale(), right.scale()), RoundingMode.HALF_UP);
  }

  public static double remainder(double left, double right) {
    requireDivisor(right != 0);
    return left % right;
  }

  public static int negate(int value) {
    return subtract(0, value);
  }

  public static long negate(long value) {
    return subtract(0, value);
  }

  public static BigDecimal negate(BigDecimal value) {
    return value.negate();
  }

  public static float negate(float value) {
    return -value;
  }

  public static double negate(double value) {
    return -value;
  }

  public static int narrow(long value) {
    if (value != (int) value) {
      throw FunctionErrors.integerOverflow();
    }
    return (int) value;
  }

  public static double checked(double result, double left, double right) {
    if (Double.isInfinite(result) && Double.isFinite(left) && Double.isFinite(right)) {
      throw FunctionErrors.outOfRange("a floating-point number").toException();
    }
    return result;
  }

  /** Also checks for underflow, where only an operand of zero or infinity can give zero. */
  static double checkedNonzero(double result, double left, double right) {
    if (result == 0 && left != 0 && right != 0 && Double.isFinite(left) && Double.isFinite(right)) {
      throw FunctionErrors.outOfRange("a floating-point number")
          .because("it is too near to zero")
          .toException();
    }
    return checked(result, left, right);
  }

  private static void requireDivisor(boolean nonZero) {
    if (!nonZero) {
      throw FunctionErrors.divisionByZero();
    }
  }

  /** The exponent, in base 10,000, of a number's first group of digits. */
  static int weight(BigDecimal number) {
    return number.signum() == 0 ? 0 : Math.floorDiv(number.precision() - number.scale() - 1, GROUP);
  }

  private static int leadingGroup(BigDecimal number) {
    return Math.abs(number.scaleByPowerOfTen(-weight(number) * GROUP).intValue());
  }

  /** The refusal of NaN or an infinity as a DECIMAL. */
  public static DurocException notFinite(double value) {
    return Diagnostic.unsupported(value + " as a DECIMAL")
        .fix("use DOUBLE for such values")
        .toException();
  }

  public static BigDecimal toDecimal(double value) {
    if (!Double.isFinite(value)) {
      throw notFinite(value);
    }
    BigDecimal digits = new BigDecimal(value, RELIABLE_DIGITS).stripTrailingZeros();
    return digits.setScale(Math.max(0, digits.scale()), RoundingMode.UNNECESSARY);
  }
}
