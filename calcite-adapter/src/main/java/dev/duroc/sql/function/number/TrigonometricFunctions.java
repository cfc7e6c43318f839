package dev.duroc.sql.function.number;

import static dev.duroc.sql.function.base.TypeFamily.DOUBLE;

import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import java.util.List;
import org.apache.commons.math3.util.FastMath;

/** The functions of angles, which are in radians, and their hyperbolic kin. */
public final class TrigonometricFunctions {
  private TrigonometricFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family =
        new FunctionFamily(TrigonometricFunctions.class, FunctionCategory.ANGLES);
    family
        .function("COT(radians)", "The cotangent.")
        .runs("cot", List.of(DOUBLE), DOUBLE)
        .example("ROUND(COT(1), 3)", "0.642");
    family
        .function("ASIN(number)", "The arc sine, in radians.")
        .runs("asin", List.of(DOUBLE), DOUBLE)
        .example("ASIN(1)", "1.5707963267948966");
    family
        .function("ACOS(number)", "The arc cosine, in radians.")
        .runs("acos", List.of(DOUBLE), DOUBLE)
        .example("ACOS(1)", "0");
    family
        .function("ASINH(number)", "The inverse hyperbolic sine.")
        .runs("asinh", List.of(DOUBLE), DOUBLE)
        .example("ASINH(0)", "0");
    family
        .function("ACOSH(number)", "The inverse hyperbolic cosine.")
        .runs("acosh", List.of(DOUBLE), DOUBLE)
        .example("ACOSH(1)", "0");
    family
        .function("ATANH(number)", "The inverse hyperbolic tangent.")
        .runs("atanh", List.of(DOUBLE), DOUBLE)
        .example("ATANH(0)", "0");
    family
        .function("DEGREES(radians)", "The angle in degrees.")
        .runs("degrees", List.of(DOUBLE), DOUBLE)
        .example("DEGREES(PI())", "180");
    family
        .function("PI()", "The ratio of a circle to its diameter.")
        .runs("pi", List.of(), DOUBLE)
        .example("PI()", "3.141592653589793");
    return family;
  }

  /** Those that take any number, and that Java has as they are. */
  public static FunctionFamily familyFromJava() {
    FunctionFamily family = new FunctionFamily(StrictMath.class, FunctionCategory.ANGLES);
    family
        .function("SIN(radians)", "The sine.")
        .runs("sin", List.of(DOUBLE), DOUBLE)
        .example("SIN(0)", "0");
    family
        .function("COS(radians)", "The cosine.")
        .runs("cos", List.of(DOUBLE), DOUBLE)
        .example("COS(0)", "1");
    family
        .function("TAN(radians)", "The tangent.")
        .runs("tan", List.of(DOUBLE), DOUBLE)
        .example("TAN(0)", "0");
    family
        .function("ATAN(number)", "The arc tangent, in radians.")
        .runs("atan", List.of(DOUBLE), DOUBLE)
        .example("ATAN(0)", "0");
    family
        .function("SINH(number)", "The hyperbolic sine.")
        .runs("sinh", List.of(DOUBLE), DOUBLE)
        .example("SINH(0)", "0");
    family
        .function("COSH(number)", "The hyperbolic cosine.")
        .runs("cosh", List.of(DOUBLE), DOUBLE)
        .example("COSH(0)", "1");
    family
        .function("TANH(number)", "The hyperbolic tangent.")
        .runs("tanh", List.of(DOUBLE), DOUBLE)
        .example("TANH(0)", "0");
    family
        .function("ATAN2(y, x)", "The angle of a point, in radians.")
        .runs("atan2", List.of(DOUBLE, DOUBLE), DOUBLE)
        .example("DEGREES(ATAN2(1, 0))", "90");
    family
        .function("RADIANS(degrees)", "The angle in radians.")
        .runs("toRadians", List.of(DOUBLE), DOUBLE)
        .example("RADIANS(180)", "3.141592653589793");
    return family;
  }

  public static double pi() {
    return Math.PI;
  }

  public static double degrees(double radians) {
    return radians / (Math.PI / 180);
  }

  public static double cot(double angle) {
    return 1 / Math.tan(angle);
  }

  public static double asin(double value) {
    return defined(Math.asin(value), value);
  }

  public static double acos(double value) {
    return defined(Math.acos(value), value);
  }

  public static double asinh(double value) {
    return FastMath.asinh(value);
  }

  public static double acosh(double value) {
    return defined(FastMath.acosh(value), value);
  }

  public static double atanh(double value) {
    return defined(FastMath.atanh(value), value);
  }

  private static double defined(double result, double argument) {
    if (Double.isNaN(result) && !Double.isNaN(argument)) {
      throw FunctionErrors.outOfRange("this function").because("it is " + argument).toException();
    }
    return result;
  }
}
