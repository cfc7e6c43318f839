package dev.duroc.sql.function.cast;

import com.google.common.math.LongMath;
import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.number.ArithmeticOperators;
import dev.duroc.sql.function.number.MathFunctions;
import dev.duroc.sql.function.text.TextFunctions;
import dev.duroc.sqltype.DateTimeField;
import dev.duroc.sqltype.IntervalParser;
import dev.duroc.sqltype.LocalizedValue;
import dev.duroc.sqltype.SqlValueFormatter;
import dev.duroc.sqltype.SqlValueParser;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A cast of scalar values from one type to another, applying the target type's length or scale. */
public record ScalarCast(SqlTypeName from, SqlTypeName to, int precision, int scale)
    implements Serializable {
  private static final String OFFSET_HINT =
      "it has an offset: `::timestamp` keeps the local time, and `::timestamptz` gives UTC";

  private static final int UNLIMITED = RelDataType.PRECISION_NOT_SPECIFIED;
  private static final int MAX_QUOTED_LENGTH = 60;

  static ScalarCast between(RelDataType from, RelDataType to) {
    return new ScalarCast(
        from.getSqlTypeName(),
        to.getSqlTypeName(),
        DurocTypeSystem.isUnconstrained(to) ? UNLIMITED : to.getPrecision(),
        to.getScale());
  }

  Object apply(Object value) {
    if (SqlTypeName.CHAR_TYPES.contains(to)) {
      String text = SqlValueFormatter.write(value, from);
      return precision == UNLIMITED ? text : TextFunctions.left(text, precision);
    }
    Object source = value instanceof String text ? read(text) : value;
    return switch (to) {
      case BOOLEAN -> source instanceof Number number ? number.longValue() != 0 : source;
      case TINYINT, SMALLINT, INTEGER -> (int) toInteger(source);
      case BIGINT -> toInteger(source);
      case DECIMAL -> toDecimal((Number) source);
      case REAL -> toReal((Number) source);
      case FLOAT, DOUBLE -> ((Number) source).doubleValue() + 0.0;
      case DATE -> source instanceof Long timestamp ? SqlCasts.toDate(timestamp) : source;
      case TIMESTAMP ->
          source instanceof Integer date ? SqlCasts.toTimestamp(date) : rounded((Long) source);
      case TIME ->
          (int)
              Math.floorMod(rounded(((Number) source).longValue()), SqlValueParser.MILLIS_PER_DAY);
      default -> source;
    };
  }

  private Object read(String text) {
    Object value =
        SqlTypeName.INTERVAL_TYPES.contains(to)
            ? IntervalParser.read(text, DateTimeField.SECOND)
            : SqlValueParser.read(text, to);
    if (value == null && (to == SqlTypeName.DATE || to == SqlTypeName.TIMESTAMP)) {
      value = parseWithMonthName(text);
    }
    if (value == null && to == SqlTypeName.DATE) {
      // As in PostgreSQL, the date is taken as written, whatever the zone.
      value = SqlValueParser.read(TimestampOffsets.drop(text), to);
    }
    if (value != null) {
      return value;
    }
    String fix =
        switch (to) {
          case DATE -> "write a date as `'2024-01-31'`";
          case TIMESTAMP ->
              TimestampOffsets.hasOffset(text)
                  ? OFFSET_HINT
                  : "write a timestamp as `'2024-01-31 13:00:00'`";
          case TIME -> "write a time as `'13:00:00'`";
          case BOOLEAN -> "write TRUE or FALSE";
          case TINYINT, SMALLINT, INTEGER, BIGINT ->
              "it takes integers in its range; DECIMAL takes any number";
          case DECIMAL, REAL, FLOAT, DOUBLE -> "write a number as `1234.5`";
          default -> "write an interval as `INTERVAL '3 days'`";
        };
    throw Diagnostic.error(
            ErrorCode.BAD_VALUE,
            "cannot read `"
                + StringUtils.abbreviate(text, MAX_QUOTED_LENGTH)
                + "` as "
                + to.getSpaceName())
        .fix(
            SqlTypeName.NUMERIC_TYPES.contains(to) && text.chars().noneMatch(Character::isDigit)
                ? "it is text, used where a number is needed; `TRY_CAST` returns NULL for such values"
                : fix)
        .toException();
  }

  /**
   * Parses a date that has a month name. All-numeric dates are excluded, because their order of day
   * and month is ambiguous.
   */
  private @Nullable Object parseWithMonthName(String text) {
    String date = text.matches(".*[A-Za-z]{3}.*") ? LocalizedValue.of(text).american() : null;
    return date == null ? null : SqlValueParser.read(date, to);
  }

  private long toInteger(Object value) {
    long integer;
    if (value instanceof BigDecimal decimal) {
      BigInteger rounded = MathFunctions.round(decimal).toBigInteger();
      if (rounded.bitLength() >= Long.SIZE) {
        throw outOfRange(value);
      }
      integer = rounded.longValue();
    } else if (value instanceof Double || value instanceof Float) {
      integer = SqlCasts.toBigint(((Number) value).doubleValue());
    } else {
      integer =
          value instanceof Boolean bool
              ? Boolean.compare(bool, false)
              : ((Number) value).longValue();
    }
    if (!SqlValueParser.fits(integer, to)) {
      throw outOfRange(value);
    }
    return integer;
  }

  private BigDecimal toDecimal(Number value) {
    BigDecimal exact;
    if (value instanceof BigDecimal decimal) {
      exact = decimal;
    } else if (value instanceof Float real && Float.isFinite(real)) {
      exact = ArithmeticOperators.toDecimal(Double.parseDouble(real.toString()));
    } else if (value instanceof Double || value instanceof Float) {
      exact = ArithmeticOperators.toDecimal(value.doubleValue());
    } else {
      exact = BigDecimal.valueOf(value.longValue());
    }
    BigDecimal fitted =
        precision == UNLIMITED ? exact : SqlValueParser.fit(exact, precision, scale);
    if (fitted == null) {
      throw outOfRange(value);
    }
    return fitted;
  }

  private float toReal(Number value) {
    return (float) ArithmeticOperators.checked(value.floatValue(), value.doubleValue(), 0);
  }

  /** Rounds milliseconds to the target type's fractional-second precision. */
  private long rounded(long millis) {
    long step = LongMath.pow(10, Math.max(0, 3 - precision));
    return Math.floorDiv(millis + step / 2, step) * step;
  }

  private DurocException outOfRange(Object value) {
    String type = to + (to == SqlTypeName.DECIMAL ? "(" + precision + ", " + scale + ")" : "");
    return FunctionErrors.outOfRange(type)
        .because("it is " + value)
        .fix("cast to a wider type")
        .toException();
  }
}
