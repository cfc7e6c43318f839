package dev.duroc.sql.function.number;

import static dev.duroc.sql.function.base.Overload.Trait.CONTEXTUAL;
import static dev.duroc.sql.function.base.Overload.Trait.LAST_RESORT;
import static dev.duroc.sql.function.base.Overload.Trait.VOLATILE;
import static dev.duroc.sql.function.base.TypeFamily.BIGINT;
import static dev.duroc.sql.function.base.TypeFamily.DOUBLE;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.NUMERIC;
import static dev.duroc.sql.function.base.TypeFamily.REAL;

import dev.duroc.algebra.FunctionContext;
import dev.duroc.help.FunctionCategory;
import dev.duroc.help.FunctionDoc;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sqltype.SqlValueParser;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import org.apache.commons.math3.util.FastMath;

/**
 * Rounding, powers and logarithms. Ties round away from zero for decimals, and to even for doubles.
 */
public final class MathFunctions {
  private static final int MAX_SCALE = 1000;
  private static final int SIGNIFICANT_DIGITS = 16;
  private static final double LOG10_E = 0.4342944819032518;

  /** The leading bits of the logarithm of 2, whose product with an exponent is exact. */
  private static final double LOG10_2 = 0x1.34413509f6p-2;

  private static final double LOG10_2_REMAINDER = 3.694239077158931e-13;

  private MathFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(MathFunctions.class, FunctionCategory.NUMBERS);
    family
        .function("ABS(number)", "The number without its sign.")
        .unary("abs", INTEGER, BIGINT, DOUBLE, NUMERIC, REAL)
        .example("ABS(-7)", "7");
    family
        .function("SIGN(number)", "-1, 0 or 1.")
        .unary("sign", DOUBLE, NUMERIC)
        .example("SIGN(-7)", "-1");
    family
        .function("FLOOR(number)", "The number rounded down.")
        .unary("floor", DOUBLE, NUMERIC)
        .example("FLOOR(2.9)", "2");
    family
        .function("CEIL(number)", "The number rounded up.")
        .orCalled("CEILING")
        .unary("ceil", DOUBLE, NUMERIC)
        .example("CEIL(2.1)", "3");
    family
        .function("ROUND(number [, places])", "The number rounded to that many decimal places.")
        .unary("round", DOUBLE, NUMERIC)
        .implementedBy("round", List.of(NUMERIC, INTEGER), NUMERIC)
        .implementedBy("round", List.of(DOUBLE, INTEGER), DOUBLE, LAST_RESORT)
        .example("ROUND(3.14159, 2)", "3.14");
    family
        .function("TRUNC(number [, places])", "The number truncated to that many decimal places.")
        .orCalled("TRUNCATE")
        .unary("truncate", DOUBLE, NUMERIC)
        .implementedBy("truncate", List.of(NUMERIC, INTEGER), NUMERIC)
        .implementedBy("truncate", List.of(DOUBLE, INTEGER), DOUBLE, LAST_RESORT)
        .example("TRUNC(3.789, 1)", "3.7");
    family
        .function("SQRT(number)", "The square root.")
        .unary("sqrt", DOUBLE, NUMERIC)
        .example("SQRT(9)", "3");
    family
        .function("POWER(base, exponent)", "The base to that power.")
        .orCalled("POW")
        .binary("power", DOUBLE)
        .example("POWER(2, 10)", "1024");
    family.overloads("^").sameAs("POWER");
    family.overloads("@").sameAs("ABS");
    family.overloads("|/").unary("sqrt", DOUBLE);
    family.overloads("||/").sameAs("CBRT");
    family
        .function(
            "BROUND(number, places)", "The number rounded, with ties going to the even digit.")
        .implementedBy("roundToEven", List.of(DOUBLE, INTEGER), DOUBLE)
        .example("BROUND(2.5, 0)", "2");
    family
        .function("EXP(number)", "e to that power.")
        .implementedBy("exp", List.of(DOUBLE), DOUBLE)
        .example("EXP(0)", "1");
    family
        .function("LN(number)", "The natural logarithm.")
        .implementedBy("ln", List.of(DOUBLE), DOUBLE)
        .example("LN(1)", "0");
    family
        .function("LOG([base,] number)", "The logarithm, to base 10 by default.")
        .unary("log", DOUBLE)
        .implementedBy("log", List.of(DOUBLE, DOUBLE), DOUBLE, LAST_RESORT)
        .example("LOG(1000)", "3");
    family
        .function("LOG10(number)", "The logarithm to base 10.")
        .sameAs("LOG")
        .example("LOG10(1000)", "3");
    family
        .function("RANDOM()", "A number from 0 up to 1, new for each row.")
        .orCalled("RAND")
        .implementedBy("random", List.of(), DOUBLE, CONTEXTUAL, VOLATILE)
        .example("RANDOM()", FunctionDoc.VARIES);
    family
        .function("CBRT(number)", "The cube root.")
        .implementedBy("cbrt", List.of(DOUBLE), DOUBLE)
        .example("CBRT(27)", "3");
    return family;
  }

  public static int abs(int value) {
    return value < 0 ? ArithmeticOperators.negate(value) : value;
  }

  public static long abs(long value) {
    return value < 0 ? ArithmeticOperators.negate(value) : value;
  }

  public static float abs(float value) {
    return Math.abs(value);
  }

  public static double abs(double value) {
    return Math.abs(value);
  }

  public static BigDecimal abs(BigDecimal value) {
    return value.abs();
  }

  public static double sign(double value) {
    return value > 0 ? 1 : value < 0 ? -1 : 0;
  }

  public static BigDecimal sign(BigDecimal value) {
    return BigDecimal.valueOf(value.signum());
  }

  public static double floor(double value) {
    return Math.floor(value);
  }

  public static BigDecimal floor(BigDecimal value) {
    return value.setScale(0, RoundingMode.FLOOR);
  }

  public static double ceil(double value) {
    return Math.ceil(value);
  }

  public static BigDecimal ceil(BigDecimal value) {
    return value.setScale(0, RoundingMode.CEILING);
  }

  public static double round(double value) {
    return Math.rint(value);
  }

  public static BigDecimal round(BigDecimal value) {
    return round(value, 0);
  }

  public static BigDecimal round(BigDecimal value, int places) {
    return toPlaces(value, places, RoundingMode.HALF_UP);
  }

  /** PostgreSQL has no such overload. This rounds as PostgreSQL would after a cast to NUMERIC. */
  public static double round(double value, int places) {
    return Double.isFinite(value) ? round(BigDecimal.valueOf(value), places).doubleValue() : value;
  }

  /** Hive's BROUND, which rounds ties to the even digit. */
  public static double roundToEven(double value, int places) {
    return Double.isFinite(value)
        ? toPlaces(BigDecimal.valueOf(value), places, RoundingMode.HALF_EVEN).doubleValue()
        : value;
  }

  public static double truncate(double value) {
    return value < 0 ? ceil(value) : floor(value);
  }

  public static BigDecimal truncate(BigDecimal value) {
    return truncate(value, 0);
  }

  public static BigDecimal truncate(BigDecimal value, int places) {
    return toPlaces(value, places, RoundingMode.DOWN);
  }

  public static double truncate(double value, int places) {
    return Double.isFinite(value)
        ? truncate(BigDecimal.valueOf(value), places).doubleValue()
        : value;
  }

  public static double sqrt(double value) {
    requireRoot(value >= 0 || Double.isNaN(value));
    return Math.sqrt(value);
  }

  public static BigDecimal sqrt(BigDecimal value) {
    requireRoot(value.signum() >= 0);
    BigDecimal root = value.sqrt(new MathContext(value.precision() + 2 * SIGNIFICANT_DIGITS));
    int integerDigits = 2 * ArithmeticOperators.weight(value) + 1;
    return round(
        root, Math.min(MAX_SCALE, Math.max(value.scale(), SIGNIFICANT_DIGITS - integerDigits)));
  }

  public static double power(double base, double exponent) {
    requireRoot(base >= 0 || Double.isNaN(base + exponent) || exponent == Math.rint(exponent));
    if (base == 0 && exponent < 0) {
      throw FunctionErrors.divisionByZero();
    }
    // Unlike in C, Java's powers of 1 and -1 may be NaN.
    return base == 1 || (base == -1 && Double.isInfinite(exponent))
        ? 1
        : ArithmeticOperators.checkedNonzero(FastMath.pow(base, exponent), base, exponent);
  }

  public static double exp(double value) {
    return ArithmeticOperators.checkedNonzero(FastMath.exp(value), value, value);
  }

  public static double ln(double value) {
    return FastMath.log(positive(value));
  }

  /** Splits the number into a power of two and a factor near 1, and rounds as C's libraries do. */
  public static double log(double value) {
    if (positive(value) < Double.MIN_NORMAL || !Double.isFinite(value)) {
      return Math.log10(value);
    }
    int exponent = Math.getExponent(value) + (value < 1 ? 1 : 0);
    double rest = LOG10_E * FastMath.log(Math.scalb(value, -exponent));
    return Math.fma(exponent, LOG10_2, Math.fma(exponent, LOG10_2_REMAINDER, rest));
  }

  /**
   * The quotient of the two logarithms is rounded to 15 digits, so that LOG(5, 125) is exactly 3.
   */
  public static double log(double base, double value) {
    double quotient = ArithmeticOperators.divide(ln(value), ln(base));
    return Double.isFinite(quotient)
        ? ArithmeticOperators.toDecimal(quotient).doubleValue()
        : quotient;
  }

  public static double random(FunctionContext context) {
    return context.random().nextDouble();
  }

  private static BigDecimal toPlaces(BigDecimal value, int places, RoundingMode mode) {
    if ((long) value.precision() - value.scale() + places < 0) {
      return BigDecimal.ZERO.setScale(Math.max(0, places));
    }
    BigDecimal rounded = value.setScale(Math.min(places, SqlValueParser.MAX_SCALE), mode);
    return places < 0 ? rounded.setScale(0, mode) : rounded;
  }

  private static double positive(double value) {
    if (value <= 0) {
      throw FunctionErrors.badArgument("cannot take the logarithm of zero or of a negative number");
    }
    return value;
  }

  private static void requireRoot(boolean exists) {
    if (!exists) {
      throw FunctionErrors.badArgument("cannot take a root of a negative number");
    }
  }

  public static double cbrt(double value) {
    return StrictMath.cbrt(value);
  }
}
