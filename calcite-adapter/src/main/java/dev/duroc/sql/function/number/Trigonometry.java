package dev.duroc.sql.function.number;

import static dev.duroc.sql.function.base.ValueKind.DOUBLE;

import dev.duroc.sql.function.base.Failures;
import dev.duroc.sql.function.base.Overload;
import java.util.List;
import java.util.Locale;
import org.apache.commons.math3.util.FastMath;

/** The functions of angles, which are in radians, and their hyperbolic kin. */
public final class Trigonometry {
  private Trigonometry() {}

  public static Overload.Family family() {
    Overload.Family family = new Overload.Family(Trigonometry.class);
    for (String name : List.of("COT", "ASIN", "ACOS", "ASINH", "ACOSH", "ATANH", "DEGREES")) {
      family.add(name, List.of(DOUBLE), DOUBLE, name.toLowerCase(Locale.ROOT));
    }
    family.add("PI", List.of(), DOUBLE, "pi");
    return family;
  }

  /** Those that take any number, and that Java has as they are. */
  public static Overload.Family familyFromJava() {
    Overload.Family family = new Overload.Family(StrictMath.class);
    for (String name : List.of("SIN", "COS", "TAN", "ATAN", "SINH", "COSH", "TANH", "CBRT")) {
      family.add(name, List.of(DOUBLE), DOUBLE, name.toLowerCase(Locale.ROOT));
    }
    family.add("ATAN2", List.of(DOUBLE, DOUBLE), DOUBLE, "atan2");
    family.add("RADIANS", List.of(DOUBLE), DOUBLE, "toRadians");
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
      throw Failures.outOfRange("this function").because("it is " + argument).toException();
    }
    return result;
  }
}
