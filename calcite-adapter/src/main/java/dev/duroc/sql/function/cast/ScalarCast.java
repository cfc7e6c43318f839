package dev.duroc.sql.function.cast;

import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.number.ArithmeticOperators;
import dev.duroc.sql.function.number.MathFunctions;
import dev.duroc.sql.function.text.TextFunctions;
import dev.duroc.sqltype.BasicType;
import dev.duroc.sqltype.SqlType;
import dev.duroc.sqltype.SqlTypes;
import dev.duroc.sqltype.SqlValueParser;
import dev.duroc.sqltype.TemporalType;
import dev.duroc.value.Jsonb;
import dev.duroc.value.SqlClock;
import dev.duroc.value.SqlTimeZone;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** A cast of scalar values from one type to another, applying the target type's length or scale. */
public record ScalarCast(SqlType from, SqlType to, int precision, int scale)
    implements Serializable {
  private static final int UNLIMITED = RelDataType.PRECISION_NOT_SPECIFIED;
  static final SqlClock ANY_CLOCK = new SqlClock(SqlTimeZone.UTC, 0, 0);
  private static final int MAX_QUOTED_LENGTH = 60;

  /** The digits of a REAL that survive a cast to DECIMAL. */
  private static final MathContext REAL_DIGITS = new MathContext(6, RoundingMode.HALF_EVEN);

  public static ScalarCast between(RelDataType from, RelDataType to) {
    return new ScalarCast(
        SqlTypes.of(from),
        SqlTypes.of(to),
        DurocTypeSystem.isUnconstrained(to) ? UNLIMITED : to.getPrecision(),
        to.getScale());
  }

  /** Whether the result for a value depends on the session's zone or on the current time. */
  private boolean dependsOnClock(Object value) {
    if (from == BasicType.TEXT && to instanceof TemporalType) {
      return to.parse((String) value, SqlTimeZone.UTC) == null
          || (to == TemporalType.TIMESTAMPTZ && !TemporalType.hasZone((String) value));
    }
    return (from == TemporalType.TIMESTAMPTZ) != (to == TemporalType.TIMESTAMPTZ);
  }

  /** Casts a constant. Returns null if the result is valid, but is not known until it is run. */
  public @Nullable Object fold(Object value) {
    Object result = apply(value, ANY_CLOCK);
    return dependsOnClock(value) ? null : result;
  }

  public Object apply(Object value, SqlClock clock) {
    SqlTimeZone zone = clock.zone();
    if (to == BasicType.TEXT) {
      String text = from.format(value, zone);
      return precision == UNLIMITED ? text : TextFunctions.left(text, precision);
    }
    Object source =
        from == BasicType.TEXT
            ? read((String) value, clock)
            : value instanceof Jsonb json && to instanceof BasicType
                ? JsonCasts.scalar(json, to)
                : to.convert(value, from, zone);
    if (!(to instanceof BasicType basic)) {
      Object fitted = to.fit(source, precision, scale);
      if (fitted == null) {
        throw outOfRange(source);
      }
      return fitted;
    }
    return switch (basic) {
      case BOOLEAN -> source instanceof Number number ? number.longValue() != 0 : source;
      case SMALLINT, INTEGER -> (int) toInteger(source);
      case BIGINT -> toInteger(source);
      case DECIMAL -> toDecimal((Number) source);
      case REAL -> toReal((Number) source);
      case DOUBLE -> ((Number) source).doubleValue();
      case TEXT -> source;
    };
  }

  private Object read(String text, SqlClock clock) {
    Object value =
        to instanceof TemporalType time ? time.parse(text, clock) : to.parse(text, clock.zone());
    if (value != null) {
      return value;
    } else if (to == BasicType.DECIMAL
        && BasicType.DOUBLE.parse(text, clock.zone()) instanceof Double number
        && !Double.isFinite(number)) {
      throw ArithmeticOperators.notFinite(number);
    } else if (to == BasicType.DECIMAL
        && text.length() > SqlValueParser.MAX_NUMBER_LENGTH
        && NumberUtils.isParsable(text)) {
      throw Diagnostic.unsupported(
              "a number of more than " + SqlValueParser.MAX_NUMBER_LENGTH + " characters")
          .fix("write it with an exponent, as in `1.5e2000`")
          .toException();
    } else if (to instanceof TemporalType
        && to != TemporalType.INTERVAL
        && to != TemporalType.TIME
        && text.chars().anyMatch(Character::isDigit)
        && text.matches("(?is).*(infinity|epoch).*")) {
      throw Diagnostic.unsupported("`infinity` or `epoch` beside other fields of a date")
          .fix("write the word alone")
          .toException();
    }
    throw Diagnostic.error(
            ErrorCode.BAD_VALUE,
            "cannot read `"
                + StringUtils.abbreviate(text, MAX_QUOTED_LENGTH)
                + "` as "
                + to.names().get(0))
        .fix(
            SqlTypeName.NUMERIC_TYPES.contains(to.typeName())
                    && text.chars().noneMatch(Character::isDigit)
                ? "it is text, used where a number is needed; `TRY_CAST` returns NULL for such values"
                : to.syntaxHint())
        .toException();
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
    if (!SqlValueParser.fits(integer, to.typeName())) {
      throw outOfRange(value);
    }
    return integer;
  }

  private BigDecimal toDecimal(Number value) {
    BigDecimal exact;
    if (value instanceof BigDecimal decimal) {
      exact = decimal;
    } else if (value instanceof Float real && Float.isFinite(real)) {
      exact =
          ArithmeticOperators.toDecimal(
              new BigDecimal(real.doubleValue(), REAL_DIGITS).doubleValue());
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
    float real = value.floatValue();
    if (real == 0 && value.doubleValue() != 0) {
      throw outOfRange(value);
    }
    return (float) ArithmeticOperators.checked(real, value.doubleValue(), 0);
  }

  private DurocException outOfRange(Object value) {
    String type = to + (to == BasicType.DECIMAL ? "(" + precision + ", " + scale + ")" : "");
    return FunctionErrors.outOfRange(type)
        .because("it is " + value)
        .fix("cast to a wider type")
        .toException();
  }
}
