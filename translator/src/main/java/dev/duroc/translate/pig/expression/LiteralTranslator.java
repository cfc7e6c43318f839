package dev.duroc.translate.pig.expression;

import dev.duroc.builtin.type.PigType;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sqltype.SqlValueFormatter;
import dev.duroc.sqltype.SqlValueParser;
import dev.duroc.sqltype.TypeNames;
import dev.duroc.value.Interval;
import dev.duroc.value.Timestamps;
import java.math.BigDecimal;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Translates SQL constants to Pig Latin. */
final class LiteralTranslator {
  private LiteralTranslator() {}

  /**
   * Translates a constant. A number gets the narrowest type that holds it; operators widen it as
   * needed.
   */
  static PigExpression of(RexNode constant, Object value) {
    RelDataType type = constant.getType();
    if (SqlTypeUtil.isDecimal(type)
        && SqlCasts.constant(RexUtil.removeCast(constant)) instanceof Integer written
        && ((BigDecimal) value).compareTo(BigDecimal.valueOf(written)) == 0) {
      return integer(written);
    }
    return switch (TypeFamily.of(type)) {
      case INTEGER, BIGINT -> integer(((Number) value).longValue());
      case INTERVAL -> interval((Interval) value);
      case NUMERIC -> decimal((BigDecimal) value);
      case REAL, DOUBLE -> approximate((Number) value);
      case DATE -> datetime(Timestamps.ofDate((Integer) value));
      case TIMESTAMP, TIMESTAMPTZ -> datetime((Long) value);
      case TIME -> PigExpression.literal(SqlValueFormatter.write(value, SqlTypeName.TIME));
      case BOOLEAN, TEXT, UNTYPED -> PigExpression.literal(value);
      default ->
          throw RexTranslator.unsupported("this use of the type " + TypeNames.of(type))
              .toException();
    };
  }

  /**
   * An integer literal. Pig parses the digits before it applies the sign, so the minimum int must
   * be written as a long.
   */
  static PigExpression integer(long value) {
    if (value == Long.MIN_VALUE) {
      return PigExpression.literal(BigDecimal.valueOf(value)).cast(PigType.LONG);
    }
    return Math.abs(value) <= Integer.MAX_VALUE
        ? PigExpression.literal((int) value)
        : PigExpression.literal(value);
  }

  private static PigExpression interval(Interval interval) {
    if (interval.months() != 0) {
      throw RexTranslator.unsupported("this use of an interval of months").toException();
    }
    return integer(
        interval.wholeDays() * millis(Timestamps.MICROS_PER_DAY) + millis(interval.microsOfDay()));
  }

  /** Translates the text of an instant that has no zone. */
  static PigExpression localTime(String text) {
    if (SqlValueParser.read(text, SqlTypeName.TIMESTAMP) instanceof Long timestamp) {
      return datetime(timestamp);
    }
    throw RexTranslator.unsupported("the date `" + text + "`")
        .fix("write it with CURRENT_DATE or NOW()")
        .toException();
  }

  static PigExpression datetime(long timestamp) {
    String text = SqlValueFormatter.write(timestamp, SqlTypeName.TIMESTAMP);
    if (!text.matches("\\d{4}-[-\\d :.]+")) {
      throw RexTranslator.unsupported("the date `" + text + "`").toException();
    }
    requireWholeMillis(timestamp);
    return PigExpression.call(
        "ToDate",
        PigType.DATETIME,
        PigExpression.literal(text.replaceFirst(" 00:00:00$", "").replace(' ', 'T')));
  }

  static long millis(long micros) {
    requireWholeMillis(micros);
    return micros / Timestamps.MICROS_PER_MILLI;
  }

  private static void requireWholeMillis(long micros) {
    if (micros % Timestamps.MICROS_PER_MILLI != 0) {
      throw RexTranslator.unsupported("a time with microseconds")
          .because("Pig's datetimes have only milliseconds")
          .toException();
    }
  }

  static PigExpression decimal(BigDecimal value) {
    return value.scale() == 0 && value.toBigInteger().bitLength() < Long.SIZE
        ? integer(value.longValue())
        : PigExpression.literal(value);
  }

  private static PigExpression approximate(Number value) {
    return Double.isFinite(value.doubleValue())
        ? PigExpression.literal(value)
        : PigExpression.literal(value.toString()).cast(PigType.DOUBLE);
  }
}
