package dev.duroc.sql.function.number;

import static dev.duroc.sql.function.base.TypeFamily.DOUBLE;

import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import java.util.List;
import org.apache.commons.math3.util.FastMath;

/**
 * Trigonometric and hyperbolic functions. Angles are in radians. {@link FastMath}, like the GNU C
 * library and unlike the JDK, nearly always rounds the former correctly.
 */
public final class TrigonometricFunctions {
  private static final double RADIANS_PER_DEGREE = Math.PI / 180;
  private static final double LN_2 = Math.log(2);

  /** Beyond this, adding 1 to a square does not change it. */
  private static final double HUGE = 0x1p28;

  /** From here on, e to the -x is lost beside e to the x. */
  private static final double ONE_EXPONENTIAL = 22;

  private static final double MAX_EXPONENT = Math.log(Double.MAX_VALUE);

  private TrigonometricFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family =
        new FunctionFamily(TrigonometricFunctions.class, FunctionCategory.ANGLES);
    family
        .function("COT(radians)", "The cotangent.")
        .implementedBy("cot", List.of(DOUBLE), DOUBLE)
        .example("ROUND(COT(1), 3)", "0.642");
    family
        .function("ASIN(number)", "The arc sine, in radians.")
        .implementedBy("asin", List.of(DOUBLE), DOUBLE)
        .example("ASIN(1)", "1.5707963267948966");
    family
        .function("ACOS(number)", "The arc cosine, in radians.")
        .implementedBy("acos", List.of(DOUBLE), DOUBLE)
        .example("ACOS(1)", "0");
    family
        .function("ASINH(number)", "The inverse hyperbolic sine.")
        .implementedBy("asinh", List.of(DOUBLE), DOUBLE)
        .example("ASINH(0)", "0");
    family
        .function("ACOSH(number)", "The inverse hyperbolic cosine.")
        .implementedBy("acosh", List.of(DOUBLE), DOUBLE)
        .example("ACOSH(1)", "0");
    family
        .function("ATANH(number)", "The inverse hyperbolic tangent.")
        .implementedBy("atanh", List.of(DOUBLE), DOUBLE)
        .example("ATANH(0)", "0");
    family
        .function("DEGREES(radians)", "The angle in degrees.")
        .implementedBy("degrees", List.of(DOUBLE), DOUBLE)
        .example("DEGREES(PI())", "180");
    family
        .function("PI()", "The ratio of a circle's circumference to its diameter.")
        .implementedBy("pi", List.of(), DOUBLE)
        .example("PI()", "3.141592653589793");
    family
        .function("SIN(radians)", "The sine.")
        .implementedBy("sin", List.of(DOUBLE), DOUBLE)
        .example("SIN(0)", "0");
    family
        .function("COS(radians)", "The cosine.")
        .implementedBy("cos", List.of(DOUBLE), DOUBLE)
        .example("COS(0)", "1");
    family
        .function("TAN(radians)", "The tangent.")
        .implementedBy("tan", List.of(DOUBLE), DOUBLE)
        .example("TAN(0)", "0");
    family
        .function("RADIANS(degrees)", "The angle in radians.")
        .implementedBy("radians", List.of(DOUBLE), DOUBLE)
        .example("RADIANS(180)", "3.141592653589793");
    family
        .function("ATAN(number)", "The arc tangent, in radians.")
        .implementedBy("atan", List.of(DOUBLE), DOUBLE)
        .example("ATAN(0)", "0");
    family
        .function("SINH(number)", "The hyperbolic sine.")
        .implementedBy("sinh", List.of(DOUBLE), DOUBLE)
        .example("SINH(0)", "0");
    family
        .function("COSH(number)", "The hyperbolic cosine.")
        .implementedBy("cosh", List.of(DOUBLE), DOUBLE)
        .example("COSH(0)", "1");
    family
        .function("ATAN2(y, x)", "The angle of a point, in radians.")
        .implementedBy("atan2", List.of(DOUBLE, DOUBLE), DOUBLE)
        .example("DEGREES(ATAN2(1, 0))", "90");
    family
        .function("TANH(number)", "The hyperbolic tangent.")
        .implementedBy("tanh", List.of(DOUBLE), DOUBLE)
        .example("TANH(0)", "0");
    return family;
  }

  public static double pi() {
    return Math.PI;
  }

  public static double degrees(double radians) {
    return ArithmeticOperators.divide(radians, RADIANS_PER_DEGREE);
  }

  public static double radians(double degrees) {
    return ArithmeticOperators.multiply(degrees, RADIANS_PER_DEGREE);
  }

  public static double sin(double angle) {
    return checkDomain(FastMath.sin(angle), angle);
  }

  public static double cos(double angle) {
    return checkDomain(FastMath.cos(angle), angle);
  }

  public static double tan(double angle) {
    return checkDomain(FastMath.tan(angle), angle);
  }

  public static double cot(double angle) {
    return 1 / tan(angle);
  }

  public static double asin(double value) {
    return checkDomain(FastMath.asin(value), value);
  }

  public static double acos(double value) {
    return checkDomain(FastMath.acos(value), value);
  }

  public static double atan(double value) {
    return FastMath.atan(value);
  }

  public static double atan2(double y, double x) {
    return FastMath.atan2(y, x);
  }

  public static double sinh(double x) {
    double size = Math.abs(x);
    return size >= ONE_EXPONENTIAL && size < MAX_EXPONENT
        ? Math.copySign(FastMath.exp(size) / 2, x)
        : StrictMath.sinh(x);
  }

  public static double cosh(double x) {
    double size = Math.abs(x);
    if (size < LN_2 / 2 || size >= MAX_EXPONENT) {
      return StrictMath.cosh(x);
    }
    double power = FastMath.exp(size);
    return power / 2 + 0.5 / power;
  }

  public static double tanh(double x) {
    return StrictMath.tanh(x);
  }

  /** This and the next two are arranged so that they neither overflow nor cancel. */
  public static double asinh(double value) {
    double x = Math.abs(value);
    double root = Math.sqrt(x * x + 1);
    double size =
        x > HUGE
            ? FastMath.log(x) + LN_2
            : x > 2 ? FastMath.log(2 * x + 1 / (root + x)) : Math.log1p(x + x * x / (1 + root));
    return Math.copySign(size, value);
  }

  public static double acosh(double x) {
    if (x > 2) {
      return x > HUGE
          ? FastMath.log(x) + LN_2
          : FastMath.log(2 * x - 1 / (x + Math.sqrt(x * x - 1)));
    }
    double excess = x - 1;
    return checkDomain(
        excess < 0 ? Double.NaN : Math.log1p(excess + Math.sqrt(2 * excess + excess * excess)), x);
  }

  public static double atanh(double value) {
    double x = Math.abs(value);
    double ratio = x < 0.5 ? 2 * x + 2 * x * x / (1 - x) : 2 * x / (1 - x);
    return checkDomain(Math.copySign(Math.log1p(ratio) / 2, value), value);
  }

  private static double checkDomain(double result, double argument) {
    if (Double.isNaN(result) && !Double.isNaN(argument)) {
      throw FunctionErrors.outOfRange("this function").because("it is " + argument).toException();
    }
    return result;
  }
}
