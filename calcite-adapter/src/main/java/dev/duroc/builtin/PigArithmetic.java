package dev.duroc.builtin;

import static dev.duroc.builtin.type.PigType.BIGDECIMAL;
import static dev.duroc.builtin.type.PigType.BIGINTEGER;
import static dev.duroc.builtin.type.PigType.DOUBLE;
import static dev.duroc.builtin.type.PigType.FLOAT;
import static dev.duroc.builtin.type.PigType.INT;
import static dev.duroc.builtin.type.PigType.LONG;

import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.builtin.type.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Pig's arithmetic: integers wrap around on overflow, and division by zero is null. */
public final class PigArithmetic {
  private static final int MIN_QUOTIENT_SCALE = 6;

  /** The operations, each of which takes and returns numbers of one kind. */
  public enum Operation {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    NEGATE
  }

  private PigArithmetic() {}

  /**
   * Returns the operator for an operation on numbers of a kind, or empty for the remainder of
   * non-integers.
   */
  public static Optional<JavaMethodOperator> operator(Operation operation, TypeKind kind) {
    Class<?> operand =
        switch (kind) {
          case INT -> int.class;
          case LONG -> long.class;
          case FLOAT -> float.class;
          case DOUBLE -> double.class;
          case BIGINTEGER -> BigInteger.class;
          case BIGDECIMAL -> BigDecimal.class;
          default -> void.class;
        };
    return Arrays.stream(PigArithmetic.class.getMethods())
        .filter(
            method ->
                method.getName().equalsIgnoreCase(operation.name())
                    && method.getParameterTypes()[0] == operand)
        .findFirst()
        .map(method -> JavaMethodOperator.of(operation.name(), method));
  }

  public static int add(int a, int b) {
    return a + b;
  }

  public static long add(long a, long b) {
    return a + b;
  }

  public static float add(float a, float b) {
    return a + b;
  }

  public static double add(double a, double b) {
    return a + b;
  }

  public static BigInteger add(BigInteger a, BigInteger b) {
    return a.add(b);
  }

  public static BigDecimal add(BigDecimal a, BigDecimal b) {
    return a.add(b);
  }

  public static int subtract(int a, int b) {
    return a - b;
  }

  public static long subtract(long a, long b) {
    return a - b;
  }

  public static float subtract(float a, float b) {
    return a - b;
  }

  public static double subtract(double a, double b) {
    return a - b;
  }

  public static BigInteger subtract(BigInteger a, BigInteger b) {
    return a.subtract(b);
  }

  public static BigDecimal subtract(BigDecimal a, BigDecimal b) {
    return a.subtract(b);
  }

  public static int multiply(int a, int b) {
    return a * b;
  }

  public static long multiply(long a, long b) {
    return a * b;
  }

  public static float multiply(float a, float b) {
    return a * b;
  }

  public static double multiply(double a, double b) {
    return a * b;
  }

  public static BigInteger multiply(BigInteger a, BigInteger b) {
    return a.multiply(b);
  }

  public static BigDecimal multiply(BigDecimal a, BigDecimal b) {
    return a.multiply(b);
  }

  public static @Nullable Integer divide(int a, int b) {
    return b == 0 ? null : a / b;
  }

  public static @Nullable Long divide(long a, long b) {
    return b == 0 ? null : a / b;
  }

  public static @Nullable Float divide(float a, float b) {
    return Float.compare(b, 0) == 0 ? null : a / b;
  }

  /**
   * Pig distinguishes -0.0 from 0.0 here as everywhere, so dividing by -0.0 returns an infinity.
   */
  public static @Nullable Double divide(double a, double b) {
    return Double.compare(b, 0) == 0 ? null : a / b;
  }

  public static @Nullable BigInteger divide(BigInteger a, BigInteger b) {
    return b.signum() == 0 ? null : a.divide(b);
  }

  public static @Nullable BigDecimal divide(BigDecimal a, BigDecimal b) {
    int scale = Math.max(MIN_QUOTIENT_SCALE, a.scale() + b.precision() + 1);
    return b.signum() == 0 ? null : a.divide(b, scale, RoundingMode.HALF_UP);
  }

  public static @Nullable Integer remainder(int a, int b) {
    return b == 0 ? null : a % b;
  }

  public static @Nullable Long remainder(long a, long b) {
    return b == 0 ? null : a % b;
  }

  /** Unlike that of an int or a long, this remainder is never negative in Pig. */
  public static @Nullable BigInteger remainder(BigInteger a, BigInteger b) {
    return b.signum() == 0 ? null : a.mod(b.abs());
  }

  public static int negate(int a) {
    return -a;
  }

  public static long negate(long a) {
    return -a;
  }

  public static float negate(float a) {
    return -a;
  }

  public static double negate(double a) {
    return -a;
  }

  public static BigInteger negate(BigInteger a) {
    return a.negate();
  }

  public static BigDecimal negate(BigDecimal a) {
    return a.negate();
  }
}
