package dev.duroc.sql.function.number;

import static dev.duroc.sql.function.base.Overload.Trait.LAST_RESORT;
import static dev.duroc.sql.function.base.ValueKind.BIGINT;
import static dev.duroc.sql.function.base.ValueKind.DOUBLE;
import static dev.duroc.sql.function.base.ValueKind.INTEGER;
import static dev.duroc.sql.function.base.ValueKind.NUMERIC;

import dev.duroc.sql.function.base.Failures;
import dev.duroc.sql.function.base.Overload;
import dev.duroc.sql.function.base.ValueKind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.commons.math3.util.FastMath;

/** Rounding, powers and logarithms. A decimal's half rounds away from zero, a double's to even. */
public final class MathFunctions {
  private static final int MOST_PLACES = 1000;
  private static final int SIGNIFICANT_DIGITS = 16;

  private MathFunctions() {}

  public static Overload.Family family() {
    Overload.Family family = new Overload.Family(MathFunctions.class);
    for (ValueKind kind : List.of(INTEGER, BIGINT, DOUBLE, NUMERIC)) {
      family.add("ABS", List.of(kind), kind, "abs");
    }
    for (ValueKind kind : List.of(DOUBLE, NUMERIC)) {
      family.add("SIGN", List.of(kind), kind, "sign");
      family.add("FLOOR", List.of(kind), kind, "floor");
      family.add("CEIL", List.of(kind), kind, "ceil");
      family.add("ROUND", List.of(kind), kind, "round");
      family.add("TRUNC", List.of(kind), kind, "truncate");
      family.add("SQRT", List.of(kind), kind, "sqrt");
      family.add("POWER", List.of(kind, kind), kind, "power");
    }
    family.add("ROUND", List.of(NUMERIC, INTEGER), NUMERIC, "round");
    family.add("TRUNC", List.of(NUMERIC, INTEGER), NUMERIC, "truncate");
    family.add("ROUND", List.of(DOUBLE, INTEGER), DOUBLE, "round", LAST_RESORT);
    family.add("TRUNC", List.of(DOUBLE, INTEGER), DOUBLE, "truncate", LAST_RESORT);
    family.add("BROUND", List.of(DOUBLE, INTEGER), DOUBLE, "roundToEven");
    family.add("EXP", List.of(DOUBLE), DOUBLE, "exp");
    family.add("LN", List.of(DOUBLE), DOUBLE, "ln");
    family.add("LOG", List.of(DOUBLE), DOUBLE, "log");
    family.add("LOG", List.of(DOUBLE, DOUBLE), DOUBLE, "log");
    family.add("RANDOM", List.of(), DOUBLE, "random", Overload.Trait.VOLATILE);
    family.synonyms("CEIL", "CEILING");
    family.synonyms("TRUNC", "TRUNCATE");
    family.synonyms("POWER", "POW", "^");
    family.synonyms("LOG", "LOG10");
    family.synonyms("RANDOM", "RAND");
    return family;
  }

  public static int abs(int value) {
    return value < 0 ? Arithmetic.negate(value) : value;
  }

  public static long abs(long value) {
    return value < 0 ? Arithmetic.negate(value) : value;
  }

  public static double abs(double value) {
    return Math.abs(value);
  }

  public static BigDecimal abs(BigDecimal value) {
    return value.abs();
  }

  public static double sign(double value) {
    return Math.signum(value) + 0.0;
  }

  public static BigDecimal sign(BigDecimal value) {
    return BigDecimal.valueOf(value.signum());
  }

  public static double floor(double value) {
    return Math.floor(value) + 0.0;
  }

  public static BigDecimal floor(BigDecimal value) {
    return value.setScale(0, RoundingMode.FLOOR);
  }

  public static double ceil(double value) {
    return Math.ceil(value) + 0.0;
  }

  public static BigDecimal ceil(BigDecimal value) {
    return value.setScale(0, RoundingMode.CEILING);
  }

  public static double round(double value) {
    return Math.rint(value) + 0.0;
  }

  public static BigDecimal round(BigDecimal value) {
    return round(value, 0);
  }

  public static BigDecimal round(BigDecimal value, int places) {
    return toPlaces(value, places, RoundingMode.HALF_UP);
  }

  /** PostgreSQL has no such function. This rounds as it would after a cast to NUMERIC. */
  public static double round(double value, int places) {
    return Double.isFinite(value) ? round(BigDecimal.valueOf(value), places).doubleValue() : value;
  }

  /** Hive's function, which sends a half to the even digit. */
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
    return Math.sqrt(value) + 0.0;
  }

  public static BigDecimal sqrt(BigDecimal value) {
    requireRoot(value.signum() >= 0);
    BigDecimal root = value.sqrt(new MathContext(value.precision() + 2 * SIGNIFICANT_DIGITS));
    int wholeDigits = 2 * Arithmetic.weight(value) + 1;
    return round(root, Math.max(value.scale(), SIGNIFICANT_DIGITS - wholeDigits));
  }

  public static double power(double base, double exponent) {
    requireRoot(base >= 0 || Double.isNaN(base + exponent) || exponent == Math.rint(exponent));
    if (base == 0 && exponent < 0) {
      throw Failures.divisionByZero();
    }
    return Arithmetic.checked(Math.pow(base, exponent), base, exponent);
  }

  /** Exact for a small whole exponent, and otherwise as exact as a double. */
  public static BigDecimal power(BigDecimal base, BigDecimal exponent) {
    double approximate = power(base.doubleValue(), exponent.doubleValue());
    int whole = exponent.intValue();
    if (Math.abs(whole) > MOST_PLACES || exponent.compareTo(BigDecimal.valueOf(whole)) != 0) {
      return BigDecimal.valueOf(approximate);
    }
    BigDecimal exact = base.pow(Math.abs(whole));
    int scale = Math.max(SIGNIFICANT_DIGITS, base.scale());
    return whole < 0
        ? BigDecimal.ONE.divide(exact, scale, RoundingMode.HALF_UP)
        : round(exact, scale);
  }

  public static double exp(double value) {
    return Arithmetic.checked(FastMath.exp(value), value, value);
  }

  public static double ln(double value) {
    return Math.log(positive(value));
  }

  public static double log(double value) {
    return Math.log10(positive(value));
  }

  /** The quotient of two logarithms is cut to 15 digits, so that LOG(5, 125) is exactly 3. */
  public static double log(double base, double value) {
    double quotient = Arithmetic.divide(ln(value), ln(base));
    return Double.isFinite(quotient) ? Arithmetic.toDecimal(quotient).doubleValue() : quotient;
  }

  public static double random() {
    return ThreadLocalRandom.current().nextDouble();
  }

  private static BigDecimal toPlaces(BigDecimal value, int places, RoundingMode mode) {
    BigDecimal rounded =
        value.setScale(Math.max(-MOST_PLACES, Math.min(places, MOST_PLACES)), mode);
    return places < 0 ? rounded.setScale(0, mode) : rounded;
  }

  private static double positive(double value) {
    if (value <= 0) {
      throw Failures.badArgument("cannot take the logarithm of zero or of a negative number");
    }
    return value;
  }

  private static void requireRoot(boolean exists) {
    if (!exists) {
      throw Failures.badArgument("cannot take a root of a negative number");
    }
  }
}
