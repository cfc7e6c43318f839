package dev.duroc.translate.pig.expression;

import dev.duroc.builtin.type.PigType;
import dev.duroc.sql.function.base.ValueKind;
import dev.duroc.sql.function.cast.Casts;
import dev.duroc.sqltext.TypeNames;
import dev.duroc.sqltext.ValueWriter;
import dev.duroc.value.Interval;
import java.math.BigDecimal;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Writes SQL's constants in Pig Latin. */
final class Literals {
  private Literals() {}

  /** A number is written in the narrowest type that holds it; operators widen it as they need. */
  static Term of(RexNode constant, Object value) {
    RelDataType type = constant.getType();
    if (SqlTypeUtil.isDecimal(type)
        && Casts.constant(RexUtil.removeCast(constant)) instanceof Integer written
        && ((BigDecimal) value).compareTo(BigDecimal.valueOf(written)) == 0) {
      return whole(written);
    }
    return switch (ValueKind.of(type)) {
      case INTEGER, BIGINT -> whole(((Number) value).longValue());
      case INTERVAL -> length((Interval) value);
      case NUMERIC -> decimal((BigDecimal) value);
      case REAL, DOUBLE -> approximate((Number) value);
      case DATE, TIMESTAMP ->
          Term.call(
              "ToDate",
              PigType.DATETIME,
              Term.literal(
                  ValueWriter.write(value, type.getSqlTypeName())
                      .replace(" 00:00:00", "")
                      .replace(' ', 'T')));
      case BOOLEAN, TEXT, UNTYPED -> Term.literal(value);
      default -> throw Terms.refusal("this use of the type " + TypeNames.of(type)).toException();
    };
  }

  /** Pig reads the digits before it applies the sign, so the least int has to be a long. */
  static Term whole(long value) {
    if (value == Long.MIN_VALUE) {
      return Term.literal(BigDecimal.valueOf(value)).cast(PigType.LONG);
    }
    return Math.abs(value) <= Integer.MAX_VALUE ? Term.literal((int) value) : Term.literal(value);
  }

  private static Term length(Interval interval) {
    if (interval.months() != 0) {
      throw Terms.refusal("this use of an interval of months").toException();
    }
    return whole(interval.length());
  }

  private static Term decimal(BigDecimal value) {
    return value.scale() == 0 && value.toBigInteger().bitLength() < Long.SIZE
        ? whole(value.longValue())
        : Term.literal(value);
  }

  private static Term approximate(Number value) {
    return Double.isFinite(value.doubleValue())
        ? Term.literal(value)
        : Term.literal(value.toString()).cast(PigType.DOUBLE);
  }
}
