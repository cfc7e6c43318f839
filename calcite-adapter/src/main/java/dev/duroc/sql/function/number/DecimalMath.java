package dev.duroc.sql.function.number;

import static dev.duroc.sql.function.base.TypeFamily.NUMERIC;

import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sqltype.SqlValueParser;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.function.IntFunction;

/**
 * Exponentials, logarithms and powers of decimals. As in PostgreSQL, a result has at least 16
 * significant digits, by an estimate of its size, and no fewer places than its arguments.
 */
public final class DecimalMath {
  private static final int SIGNIFICANT_DIGITS = 16;
  private static final int MAX_SCALE = 1000;
  private static final int GUARD_DIGITS = 10;

  /** The greatest power of e that PostgreSQL computes. */
  private static final int MAX_EXPONENT = 6000;

  private static final double LN_10 = Math.log(10);
  private static final BigDecimal NEAR_ONE = new BigDecimal("0.1");

  private DecimalMath() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(DecimalMath.class, FunctionCategory.NUMBERS);
    family.overloads("EXP").unary("exp", NUMERIC);
    family.overloads("LN").unary("ln", NUMERIC);
    family.overloads("LOG").unary("log", NUMERIC).binary("log", NUMERIC);
    family.overloads("POWER").binary("power", NUMERIC);
    return family;
  }

  public static BigDecimal exp(BigDecimal exponent) {
    return powerOfE(exponent.doubleValue(), exponent.scale(), digits -> exponent);
  }

  public static BigDecimal ln(BigDecimal value) {
    int scale = scale(magnitudeOfLn(value), value.scale());
    return logarithm(value, scale + GUARD_DIGITS).setScale(scale, RoundingMode.HALF_UP);
  }

  public static BigDecimal log(BigDecimal value) {
    return log(BigDecimal.TEN, value);
  }

  public static BigDecimal log(BigDecimal base, BigDecimal value) {
    int scale =
        scale(magnitudeOfLn(value) - magnitudeOfLn(base), Math.max(base.scale(), value.scale()));
    if (base.compareTo(BigDecimal.ONE) == 0) {
      throw FunctionErrors.divisionByZero();
    }
    int places = scale + GUARD_DIGITS + 2 * Math.abs(magnitudeOfLn(base));
    return logarithm(value, places).divide(logarithm(base, places), scale, RoundingMode.HALF_UP);
  }

  public static BigDecimal power(BigDecimal base, BigDecimal exponent) {
    boolean integral = exponent.stripTrailingZeros().scale() <= 0;
    if (base.signum() == 0 && exponent.signum() < 0) {
      throw FunctionErrors.divisionByZero();
    } else if (base.signum() < 0 && !integral) {
      throw FunctionErrors.badArgument("cannot take a root of a negative number");
    } else if (base.signum() == 0) {
      return (exponent.signum() == 0 ? BigDecimal.ONE : BigDecimal.ZERO)
          .setScale(scale(0, base.scale()));
    }
    BigDecimal size = base.abs();
    double estimate =
        exponent.doubleValue() * logarithm(size, size.scale() + 2 * GUARD_DIGITS).doubleValue();
    IntFunction<BigDecimal> product =
        places -> exponent.multiply(logarithm(size, places + integerDigits(exponent)));
    BigDecimal result =
        integral && exponent.toBigInteger().bitLength() < Integer.SIZE
            ? integerPower(size, exponent.intValue(), estimate / LN_10)
            : powerOfE(estimate, Math.max(base.scale(), exponent.scale()), product);
    return base.signum() < 0 && exponent.toBigInteger().testBit(0) ? result.negate() : result;
  }

  private static BigDecimal integerPower(BigDecimal base, int exponent, double magnitude) {
    int scale = scale(0, base.scale());
    if (magnitude >= SqlValueParser.MAX_INTEGER_DIGITS) {
      throw FunctionErrors.outOfRange("DECIMAL").toException();
    } else if (magnitude < -scale - 1) {
      return BigDecimal.ZERO.setScale(scale);
    }
    MathContext digits = new MathContext((int) magnitude + scale + 2 * GUARD_DIGITS);
    // BigDecimal takes exponents of up to nine digits, which a third of any int is.
    return base.pow(exponent / 3, digits)
        .pow(3, digits)
        .multiply(base.pow(exponent % 3, digits))
        .setScale(scale, RoundingMode.HALF_UP);
  }

  /**
   * Raises e to a power, given an estimate of it and a function that computes it to some places.
   */
  private static BigDecimal powerOfE(
      double estimate, int minScale, IntFunction<BigDecimal> exponent) {
    if (estimate >= MAX_EXPONENT) {
      throw FunctionErrors.outOfRange("DECIMAL").toException();
    } else if (estimate <= -MAX_EXPONENT) {
      return BigDecimal.ZERO.setScale(MAX_SCALE);
    }
    int magnitude = (int) (estimate / LN_10);
    int scale = scale(magnitude, minScale);
    int digits = Math.max(0, magnitude + scale) + GUARD_DIGITS;
    return exponential(exponent.apply(digits), digits).setScale(scale, RoundingMode.HALF_UP);
  }

  private static int scale(int magnitude, int minScale) {
    return Math.min(MAX_SCALE, Math.max(SIGNIFICANT_DIGITS - magnitude, Math.max(0, minScale)));
  }

  /** An estimate of the power of ten of the first digit of a number's natural logarithm. */
  private static int magnitudeOfLn(BigDecimal value) {
    if (value.signum() <= 0) {
      throw FunctionErrors.badArgument("cannot take the logarithm of zero or of a negative number");
    }
    BigDecimal distance = value.subtract(BigDecimal.ONE).abs();
    if (distance.compareTo(NEAR_ONE) <= 0) {
      return distance.signum() == 0 ? 0 : distance.precision() - distance.scale() - 1;
    }
    return (int) Math.log10(Math.abs(estimateLn(value)));
  }

  private static double estimateLn(BigDecimal value) {
    int shift = value.precision() - value.scale() - 1;
    return Math.log(value.scaleByPowerOfTen(-shift).doubleValue()) + shift * LN_10;
  }

  private static int integerDigits(BigDecimal value) {
    return Math.max(0, value.precision() - value.scale());
  }

  /** Sums the Taylor series of a small fraction of the exponent, and then squares the sum. */
  private static BigDecimal exponential(BigDecimal exponent, int digits) {
    int halvings = Math.max(0, Math.getExponent(exponent.doubleValue()) + 5);
    MathContext context = new MathContext(digits + halvings);
    BigDecimal fraction =
        exponent.divide(new BigDecimal(BigInteger.ONE.shiftLeft(halvings)), context);
    BigDecimal sum = BigDecimal.ONE;
    BigDecimal term = fraction;
    for (int n = 2;
        term.signum() != 0 && term.scale() - term.precision() <= context.getPrecision();
        n++) {
      sum = sum.add(term, context);
      term = term.multiply(fraction).divide(BigDecimal.valueOf(n), context);
    }
    for (int i = 0; i < halvings; i++) {
      sum = sum.multiply(sum, context);
    }
    return sum;
  }

  /**
   * Refines a floating-point estimate by Halley's method, which triples its digits at each step.
   */
  private static BigDecimal logarithm(BigDecimal value, int places) {
    BigDecimal estimate = BigDecimal.valueOf(estimateLn(value));
    for (int correct = GUARD_DIGITS; correct < places; correct *= 3) {
      int wanted = Math.min(3 * correct, places) + GUARD_DIGITS;
      BigDecimal power = exponential(estimate, wanted);
      BigDecimal step =
          value.subtract(power).divide(value.add(power), wanted, RoundingMode.HALF_UP);
      estimate = estimate.add(step).add(step);
    }
    return estimate;
  }
}
