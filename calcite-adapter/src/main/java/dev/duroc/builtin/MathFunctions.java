package dev.duroc.builtin;

import static dev.duroc.builtin.Builtin.scalar;
import static dev.duroc.builtin.form.Dialect.BIGQUERY;
import static dev.duroc.builtin.form.Dialect.HIVE;
import static dev.duroc.builtin.form.Dialect.MYSQL;
import static dev.duroc.builtin.form.Dialect.SNOWFLAKE;
import static dev.duroc.builtin.form.Dialect.SPARK;
import static dev.duroc.builtin.type.PigType.BIGDECIMAL;
import static dev.duroc.builtin.type.PigType.BIGINTEGER;
import static dev.duroc.builtin.type.PigType.DOUBLE;
import static dev.duroc.builtin.type.PigType.FLOAT;
import static dev.duroc.builtin.type.PigType.INT;
import static dev.duroc.builtin.type.PigType.LONG;

import dev.duroc.builtin.form.Forms;
import dev.duroc.builtin.form.SqlForm;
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

  private static final String NAN = "CAST('NaN' AS {DOUBLE})";
  private static final String NOT_POSITIVE =
      "WHEN $0 < 0 THEN " + NAN + " WHEN $0 = 0 THEN CAST('-Infinity' AS {DOUBLE})";
  private static final String BEYOND_ONE = "WHEN ABS($0) > 1 THEN " + NAN;

  // A bytearray takes the first signature of a function, so that is the one for a double.
  static final List<Builtin> BUILTINS =
      List.of(
          scalar("ABS").takes(DOUBLE).returns(DOUBLE).runs(HERE, "absDouble").inSql("ABS($0)"),
          scalar("ABS").takes(FLOAT).returns(FLOAT).runs(HERE, "absFloat").inSql("ABS($0)"),
          scalar("ABS").takes(LONG).returns(LONG).runs(HERE, "absLong").inSql("ABS($0)"),
          scalar("ABS").takes(INT).returns(INT).runs(HERE, "absInt").inSql("ABS($0)"),
          scalar("ABS")
              .takes(BIGINTEGER)
              .returns(BIGINTEGER)
              .runs(HERE, "absBigInteger")
              .inSql("ABS($0)"),
          scalar("ABS")
              .takes(BIGDECIMAL)
              .returns(BIGDECIMAL)
              .runs(HERE, "absBigDecimal")
              .inSql("ABS($0)"),
          scalar("ROUND")
              .takes(DOUBLE)
              .returns(LONG)
              .runs(HERE, "roundDouble")
              .inSql("CAST(FLOOR($0 + 0.5) AS {LONG})"),
          scalar("ROUND")
              .takes(FLOAT)
              .returns(INT)
              .runs(HERE, "roundFloat")
              .inSql("CAST(FLOOR($0 + 0.5) AS {INT})"),
          scalar("ROUND_TO").takes(DOUBLE, INT).returns(DOUBLE).runs(HERE, "roundDoubleTo"),
          scalar("ROUND_TO").takes(DOUBLE, INT, INT).returns(DOUBLE).runs(HERE, "roundDoubleBy"),
          scalar("ROUND_TO").takes(FLOAT, INT).returns(FLOAT).runs(HERE, "roundFloatTo"),
          scalar("ROUND_TO").takes(FLOAT, INT, INT).returns(FLOAT).runs(HERE, "roundFloatBy"),
          scalar("RANDOM")
              .nondeterministic()
              .returns(DOUBLE)
              .runs(HERE, "random")
              .inSql(
                  SqlForm.of("RANDOM()")
                      .in("RAND()", SPARK, HIVE, BIGQUERY, MYSQL)
                      .in("UNIFORM(0::FLOAT, 1::FLOAT, RANDOM())", SNOWFLAKE)),
          asInJava("CEIL")
              .inSql(SqlForm.of("CEIL($0)").in("CAST(CEIL($0) AS DOUBLE)", SPARK, HIVE)),
          asInJava("FLOOR")
              .inSql(SqlForm.of("FLOOR($0)").in("CAST(FLOOR($0) AS DOUBLE)", SPARK, HIVE)),
          asInJava("SQRT").inSql(Forms.guarded("WHEN $0 < 0 THEN " + NAN, "SQRT($0)")),
          asInJava("CBRT")
              .inSql(SqlForm.of("CBRT($0)").in("SIGN($0) * POWER(ABS($0), 1e0 / 3)", MYSQL)),
          asInJava("EXP"),
          asInJava("LOG").inSql(Forms.guarded(NOT_POSITIVE, "LN($0)")),
          asInJava("LOG10")
              .inSql(
                  Forms.guarded(NOT_POSITIVE, "LOG10($0)")
                      .in("CASE " + NOT_POSITIVE + " ELSE LOG(10, $0) END", SNOWFLAKE)),
          asInJava("SIN"),
          asInJava("COS"),
          asInJava("TAN"),
          asInJava("ASIN").inSql(Forms.guarded(BEYOND_ONE, "ASIN($0)")),
          asInJava("ACOS").inSql(Forms.guarded(BEYOND_ONE, "ACOS($0)")),
          asInJava("ATAN"),
          asInJava("SINH").inSql(SqlForm.of("SINH($0)").notIn(HIVE, MYSQL)),
          asInJava("COSH").inSql(SqlForm.of("COSH($0)").notIn(HIVE, MYSQL)),
          asInJava("TANH").inSql(SqlForm.of("TANH($0)").notIn(HIVE, MYSQL)));

  private MathFunctions() {}

  private static Builtin asInJava(String name) {
    return scalar(name)
        .takes(DOUBLE)
        .returns(DOUBLE)
        .runs(Math.class, name.toLowerCase(Locale.ROOT))
        .inSql(name + "($0)");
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
