package dev.duroc.sqltype;

import dev.duroc.value.SqlTimeZone;
import java.math.BigDecimal;
import org.apache.calcite.sql.type.SqlTypeName;

/** Formats SQL values as PostgreSQL does when it casts them to text. */
public final class SqlValueFormatter {
  private SqlValueFormatter() {}

  /** Formats a value that is represented as {@code PhysicalType} specifies for its type. */
  public static String write(Object value, SqlTypeName type) {
    return SqlTypes.of(type).format(value, SqlTimeZone.UTC);
  }

  /**
   * Formats a floating-point number with the fewest digits, and with an exponent only if it is very
   * small or very large.
   */
  static String approximate(Number value, int plainDigits) {
    if (!Double.isFinite(value.doubleValue())) {
      return value.toString();
    }
    BigDecimal digits = new BigDecimal(value.toString()).stripTrailingZeros();
    int exponent = digits.precision() - digits.scale() - 1;
    if (exponent >= -4 && exponent < plainDigits) {
      return digits.toPlainString();
    }
    return digits.scaleByPowerOfTen(-exponent).toPlainString()
        + (exponent < 0 ? "e-" : "e+")
        + twoDigits(Math.abs(exponent));
  }

  private static String twoDigits(long number) {
    return (number < 10 ? "0" : "") + number;
  }
}
