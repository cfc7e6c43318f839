package dev.duroc.builtin;

import static dev.duroc.builtin.Builtin.scalar;
import static dev.duroc.builtin.type.PigType.BIGDECIMAL;
import static dev.duroc.builtin.type.PigType.BIGINTEGER;
import static dev.duroc.builtin.type.PigType.DOUBLE;
import static dev.duroc.builtin.type.PigType.FLOAT;
import static dev.duroc.builtin.type.PigType.INT;
import static dev.duroc.builtin.type.PigType.LONG;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;

/** The builtins that work on numbers. Outside their domains they give NaN, and do not fail. */
public final class MathFunctions {
  private static final Class<?> HERE = MathFunctions.class;

  /** Rounding to more digits than this, either side of the point, changes no double further. */
  private static final int MAX_DIGITS = 400;

  /** The rounding modes by the numbers that ROUND_TO knows them by. */
  private static final RoundingMode[] MODES = RoundingMode.values();

  // A bytearray takes the first signature of a function, so that is the one for a double.
  static final List<Builtin> BUILTINS =
      List.of(
          scalar("ABS").takes(DOUBLE).returns(DOUBLE).runs(HERE, "absDouble"),
          scalar("ABS").takes(FLOAT).returns(FLOAT).runs(HERE, "absFloat"),
          scalar("ABS").takes(LONG).returns(LONG).runs(HERE, "absLong"),
          scalar("ABS").takes(INT).returns(INT).runs(HERE, "absInt"),
          scalar("ABS").takes(BIGINTEGER).returns(BIGINTEGER).runs(HERE, "absBigInteger"),
          scalar("ABS").takes(BIGDECIMAL).returns(BIGDECIMAL).runs(HERE, "absBigDecimal"),
          scalar("ROUND").takes(DOUBLE).returns(LONG).runs(HERE, "roundDouble"),
          scalar("ROUND").takes(FLOAT).returns(INT).runs(HERE, "roundFloat"),
          scalar("ROUND_TO").takes(DOUBLE, INT).returns(DOUBLE).runs(HERE, "roundDoubleTo"),
          scalar("ROUND_TO").takes(DOUBLE, INT, INT).returns(DOUBLE).runs(HERE, "roundDoubleBy"),
          scalar("ROUND_TO").takes(FLOAT, INT).returns(FLOAT).runs(HERE, "roundFloatTo"),
          scalar("ROUND_TO").takes(FLOAT, INT, INT).returns(FLOAT).runs(HERE, "roundFloatBy"),
          scalar("RANDOM").nondeterministic().returns(DOUBLE).runs(HERE, "random"),
          asInJava("CEIL"),
          asInJava("FLOOR"),
          asInJava("SQRT"),
          asInJava("CBRT"),
          asInJava("EXP"),
          asInJava("LOG"),
          asInJava("LOG10"),
          asInJava("SIN"),
          asInJava("COS"),
          asInJava("TAN"),
          asInJava("ASIN"),
          asInJava("ACOS"),
          asInJava("ATAN"),
          asInJava("SINH"),
          asInJava("COSH"),
          asInJava("TANH"));

  private MathFunctions() {}

  private static Builtin asInJava(String name) {
    return scalar(name)
        .takes(DOUBLE)
        .returns(DOUBLE)
        .runs(Math.class, name.toLowerCase(Locale.ROOT));
  }

  public static double absDouble(double number) {
    return Math.abs(number);
  }

  public static float absFloat(float number) {
    return Math.abs(number);
  }

  public static long absLong(long number) {
    return Math.abs(number);
  }

  public static int absInt(int number) {
    return Math.abs(number);
  }

  public static BigInteger absBigInteger(BigInteger number) {
    return number.abs();
  }

  public static BigDecimal absBigDecimal(BigDecimal number) {
    return number.abs();
  }

  public static long roundDouble(double number) {
    return Math.round(number);
  }

  public static int roundFloat(float number) {
    return Math.round(number);
  }

  public static double roundDoubleTo(double number, int digits) {
    return round(number, digits, RoundingMode.HALF_EVEN).doubleValue();
  }

  public static double roundDoubleBy(double number, int digits, int mode) {
    return round(number, digits, mode(mode)).doubleValue();
  }

  public static float roundFloatTo(float number, int digits) {
    return round(number, digits, RoundingMode.HALF_EVEN).floatValue();
  }

  public static float roundFloatBy(float number, int digits, int mode) {
    return round(number, digits, mode(mode)).floatValue();
  }

  private static Number round(double number, int digits, RoundingMode mode) {
    if (!Double.isFinite(number)) {
      return number;
    }
    try {
      return BigDecimal.valueOf(number)
          .setScale(Math.max(-MAX_DIGITS, Math.min(digits, MAX_DIGITS)), mode);
    } catch (ArithmeticException inexact) {
      throw Failures.badValue(
          number + " needs rounding, which mode 7 forbids",
          "choose another mode, such as 4 for halves up");
    }
  }

  private static RoundingMode mode(int number) {
    if (number < 0 || number >= MODES.length) {
      throw Failures.badValue(
          "there is no rounding mode " + number,
          "use 0 to 7, as java.math.RoundingMode numbers them; 4 sends halves up");
    }
    return MODES[number];
  }

  public static double random() {
    return ThreadLocalRandom.current().nextDouble();
  }
}
