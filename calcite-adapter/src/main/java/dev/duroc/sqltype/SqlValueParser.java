package dev.duroc.sqltype;

import com.google.common.base.CharMatcher;
import dev.duroc.value.SqlTimeZone;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Parses values from text as PostgreSQL does, both for casts and for the fields of a table's files.
 * Spaces around a value are ignored. Each method returns null for text that is not a valid value.
 */
public final class SqlValueParser {

  /** The most digits that a decimal may have before its point. */
  public static final int MAX_INTEGER_DIGITS = 131_072;

  /** The most digits that a decimal may have after its point. */
  public static final int MAX_SCALE = 16_383;

  /** The maximum length of a number, which bounds the time that a conversion can take. */
  public static final int MAX_NUMBER_LENGTH = 1000;

  private static final Pattern INTEGER = Pattern.compile("[-+]?\\d++");
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d{1,6})?");

  private SqlValueParser() {}

  /**
   * Parses a value into the representation that {@code PhysicalType} specifies. A decimal keeps its
   * written scale.
   */
  public static @Nullable Object read(String text, SqlTypeName type) {
    return SqlTypes.of(type).parse(text, SqlTimeZone.UTC);
  }

  /** Rounds a value to DECIMAL(precision, scale), or returns null if it is too large. */
  public static @Nullable BigDecimal fit(BigDecimal value, int precision, int scale) {
    BigDecimal rounded = value.setScale(scale, RoundingMode.HALF_UP);
    return rounded.precision() <= precision ? rounded : null;
  }

  /**
   * Returns a string cut to a VARCHAR(length), or null if it is too long for one. As in PostgreSQL,
   * only trailing spaces may be cut off.
   */
  public static @Nullable String fit(String text, int length) {
    if (text.codePointCount(0, text.length()) <= length) {
      return text;
    }
    int end = text.offsetByCodePoints(0, length);
    return CharMatcher.is(' ').matchesAllOf(text.substring(end)) ? text.substring(0, end) : null;
  }

  /** Whether a value is in the range of an integer type. */
  public static boolean fits(long value, SqlTypeName type) {
    return switch (type) {
      case TINYINT -> value == (byte) value;
      case SMALLINT -> value == (short) value;
      case INTEGER -> value == (int) value;
      default -> true;
    };
  }

  static @Nullable Boolean bool(String value) {
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "true", "tru", "tr", "t", "yes", "ye", "y", "on", "1" -> Boolean.TRUE;
      case "false", "fals", "fal", "fa", "f", "no", "n", "off", "of", "0" -> Boolean.FALSE;
      default -> null;
    };
  }

  static @Nullable Object integer(String value, SqlTypeName type) {
    if (value.length() > MAX_NUMBER_LENGTH || !INTEGER.matcher(value).matches()) {
      return null;
    }
    BigInteger number = new BigInteger(value);
    if (number.bitLength() >= Long.SIZE || !fits(number.longValue(), type)) {
      return null;
    }
    return type == SqlTypeName.BIGINT ? (Object) number.longValue() : (Object) number.intValue();
  }

  static @Nullable BigDecimal decimal(String value) {
    if (value.length() > MAX_NUMBER_LENGTH || !NUMBER.matcher(value).matches()) {
      return null;
    }
    BigDecimal number = new BigDecimal(value);
    if (number.scale() > MAX_SCALE || number.precision() - number.scale() > MAX_INTEGER_DIGITS) {
      return null;
    }
    return number.scale() < 0 ? number.setScale(0) : number;
  }

  static @Nullable Float real(String value) {
    if (NUMBER.matcher(value).matches()) {
      float number = Float.parseFloat(value);
      return isOutOfRange(number, value) ? null : number;
    }
    Double special = approximate(value);
    return special == null ? null : special.floatValue();
  }

  static @Nullable Double approximate(String value) {
    if (NUMBER.matcher(value).matches()) {
      double number = Double.parseDouble(value);
      return isOutOfRange(number, value) ? null : number;
    }
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "nan" -> Double.NaN;
      case "infinity", "+infinity", "inf", "+inf" -> Double.POSITIVE_INFINITY;
      case "-infinity", "-inf" -> Double.NEGATIVE_INFINITY;
      default -> null;
    };
  }

  /** Whether a number has overflowed, or has underflowed to zero. */
  private static boolean isOutOfRange(double number, String text) {
    return Double.isInfinite(number) || (number == 0 && new BigDecimal(text).signum() != 0);
  }
}
