package dev.duroc.sql.function.number;

import static dev.duroc.sql.function.base.TypeFamily.DOUBLE;

import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import org.apache.commons.math3.util.FastMath;

/**
 * Trigonometric functions of angles in degrees. Each is scaled by its value at 30, 45 or 60
 * degrees, so that it is exact there.
 */
public final class DegreeFunctions {
  private static final double HALF = 0.5;

  private DegreeFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(DegreeFunctions.class, FunctionCategory.ANGLES);
    family.function("SIND(degrees)", "The sine.").unary("sin", DOUBLE).example("SIND(30)", "0.5");
    family.function("COSD(degrees)", "The cosine.").unary("cos", DOUBLE).example("COSD(60)", "0.5");
    family.function("TAND(degrees)", "The tangent.").unary("tan", DOUBLE).example("TAND(45)", "1");
    family
        .function("COTD(degrees)", "The cotangent.")
        .unary("cot", DOUBLE)
        .example("COTD(45)", "1");
    family
        .function("ASIND(number)", "The arc sine, in degrees.")
        .unary("asin", DOUBLE)
        .example("ASIND(0.5)", "30");
    family
        .function("ACOSD(number)", "The arc cosine, in degrees.")
        .unary("acos", DOUBLE)
        .example("ACOSD(0.5)", "60");
    family
        .function("ATAND(number)", "The arc tangent, in degrees.")
        .unary("atan", DOUBLE)
        .example("ATAND(1)", "45");
    family
        .function("ATAN2D(y, x)", "The angle of the point (x, y), in degrees.")
        .binary("atan2", DOUBLE)
        .example("ATAN2D(1, -1)", "135");
    return family;
  }

  public static double sin(double degrees) {
    double angle = acute(degrees);
    double size = angle <= 30 ? sinUpTo30(angle) : cosUpTo60(90 - angle);
    return (Math.copySign(1, degrees) < 0) != (Math.abs(degrees % 360) > 180) ? -size : size;
  }

  public static double cos(double degrees) {
    double angle = acute(degrees);
    double size = angle <= 60 ? cosUpTo60(angle) : sinUpTo30(90 - angle);
    return Math.abs(Math.abs(degrees % 360) - 180) < 90 ? -size : size;
  }

  /** As in PostgreSQL, this and {@link #cot} are never -0. */
  public static double tan(double degrees) {
    return sin(degrees) / cos(degrees) + 0.0;
  }

  public static double cot(double degrees) {
    return cos(degrees) / sin(degrees) + 0.0;
  }

  public static double asin(double value) {
    double size = Math.abs(value);
    return Math.signum(value) * (size <= HALF ? asinUpToHalf(size) : 90 - acosFromHalf(size));
  }

  public static double acos(double value) {
    return value > HALF ? acosFromHalf(value) : 90 - asin(value);
  }

  public static double atan(double value) {
    return FastMath.atan(value) / FastMath.atan(1) * 45;
  }

  public static double atan2(double y, double x) {
    return FastMath.atan2(y, x) / FastMath.atan(1) * 45;
  }

  /** The angle from 0 to 90 degrees whose sine and cosine have the same magnitudes. */
  private static double acute(double degrees) {
    if (Double.isInfinite(degrees)) {
      throw FunctionErrors.outOfRange("an angle").toException();
    }
    double angle = Math.abs(degrees % 180);
    return angle > 90 ? 180 - angle : angle;
  }

  private static double sinUpTo30(double degrees) {
    return FastMath.sin(Math.toRadians(degrees)) / FastMath.sin(Math.toRadians(30)) / 2;
  }

  private static double cosUpTo60(double degrees) {
    return 1
        - (1 - FastMath.cos(Math.toRadians(degrees))) / (1 - FastMath.cos(Math.toRadians(60))) / 2;
  }

  private static double asinUpToHalf(double value) {
    return FastMath.asin(value) / FastMath.asin(HALF) * 30;
  }

  private static double acosFromHalf(double value) {
    return TrigonometricFunctions.acos(value) / FastMath.acos(HALF) * 60;
  }
}
