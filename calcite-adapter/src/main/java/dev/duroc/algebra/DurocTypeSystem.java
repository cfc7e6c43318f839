package dev.duroc.algebra;

import java.math.RoundingMode;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's type system, adjusted to follow PostgreSQL wherever the two differ.
 *
 * <p>Calcite has no counterpart of PostgreSQL's unconstrained NUMERIC, in which each value has its
 * own scale. The widest DECIMAL represents it here: Calcite's rules for combining decimals all lead
 * to that type and never away from it.
 */
public final class DurocTypeSystem extends RelDataTypeSystemImpl {
  public static final DurocTypeSystem INSTANCE = new DurocTypeSystem();

  /** The number of decimal places in the seconds of a time. */
  public static final int TIME_PRECISION = 6;

  private static final int MAX_DECIMAL_PRECISION = 200;
  private static final int MAX_STRING_LENGTH = 1 << 30;
  private static final int INTERVAL_DIGITS = 9;

  /** The extra digits that a sum can need, over as many values as a BIGINT can count. */
  private static final int SUM_DIGITS = 19;

  private static final List<SqlTypeName> WIDENING =
      List.of(SqlTypeName.DATE, SqlTypeName.TIMESTAMP, SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE);

  private DurocTypeSystem() {}

  /** The DECIMAL that neither rounds nor pads its values. */
  public static RelDataType unconstrainedDecimal(RelDataTypeFactory types) {
    return types.createSqlType(
        SqlTypeName.DECIMAL, MAX_DECIMAL_PRECISION, MAX_DECIMAL_PRECISION / 2);
  }

  /** Whether this is a DECIMAL whose precision and scale say nothing about its values. */
  public static boolean isUnconstrained(RelDataType type) {
    return SqlTypeUtil.isDecimal(type) && type.getPrecision() == MAX_DECIMAL_PRECISION;
  }

  /**
   * Returns the DECIMAL with these digit counts before and after the point, or the unconstrained
   * DECIMAL if either is too large.
   */
  public static RelDataType decimal(RelDataTypeFactory types, int integerDigits, int scale) {
    return Math.max(integerDigits, scale) >= MAX_DECIMAL_PRECISION / 2
        ? unconstrainedDecimal(types)
        : types.createSqlType(SqlTypeName.DECIMAL, integerDigits + scale, scale);
  }

  /**
   * The type in which dates and timestamps of several kinds are combined. Returns null if the types
   * are all of one kind, or if any is of another kind. NULL and quoted literals are ignored.
   */
  public static @Nullable RelDataType commonTimestamp(
      RelDataTypeFactory types, List<RelDataType> arguments) {
    int lowest = WIDENING.size();
    int highest = -1;
    for (RelDataType type : arguments) {
      if (type.getSqlTypeName() != SqlTypeName.NULL && type.getSqlTypeName() != SqlTypeName.CHAR) {
        lowest = Math.min(lowest, WIDENING.indexOf(type.getSqlTypeName()));
        highest = Math.max(highest, WIDENING.indexOf(type.getSqlTypeName()));
      }
    }
    return lowest < 0 || lowest >= highest
        ? null
        : types.createTypeWithNullability(
            types.createSqlType(WIDENING.get(highest)),
            arguments.stream().anyMatch(RelDataType::isNullable));
  }

  @Override
  public int getMaxPrecision(SqlTypeName name) {
    return switch (name) {
      case DECIMAL -> MAX_DECIMAL_PRECISION;
      case CHAR, VARCHAR -> MAX_STRING_LENGTH;
      case TIME, TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> TIME_PRECISION;
      default -> super.getMaxPrecision(name);
    };
  }

  @Override
  public int getMaxScale(SqlTypeName name) {
    return name == SqlTypeName.DECIMAL ? MAX_DECIMAL_PRECISION / 2 : super.getMaxScale(name);
  }

  @Override
  public int getDefaultPrecision(SqlTypeName name) {
    if (name != SqlTypeName.DATE && SqlTypeName.DATETIME_TYPES.contains(name)) {
      return TIME_PRECISION;
    }
    return SqlTypeName.INTERVAL_TYPES.contains(name)
        ? INTERVAL_DIGITS
        : super.getDefaultPrecision(name);
  }

  @Override
  public RoundingMode roundingMode() {
    return RoundingMode.HALF_UP;
  }

  @Override
  public RelDataType deriveSumType(RelDataTypeFactory types, RelDataType argument) {
    RelDataType sum =
        switch (argument.getSqlTypeName()) {
          case TINYINT, SMALLINT, INTEGER -> types.createSqlType(SqlTypeName.BIGINT);
          case BIGINT, DECIMAL ->
              decimal(
                  types,
                  argument.getPrecision() - argument.getScale() + SUM_DIGITS,
                  argument.getScale());
          default -> argument;
        };
    return RelDataTypeFactoryImpl.isJavaType(argument)
        ? argument
        : types.createTypeWithNullability(sum, argument.isNullable());
  }

  @Override
  public RelDataType deriveAvgAggType(RelDataTypeFactory types, RelDataType argument) {
    if (!SqlTypeUtil.isNumeric(argument)) {
      return argument;
    }
    return types.createTypeWithNullability(
        SqlTypeUtil.isExactNumeric(argument)
            ? unconstrainedDecimal(types)
            : types.createSqlType(SqlTypeName.DOUBLE),
        argument.isNullable());
  }

  @Override
  public @Nullable RelDataType deriveDecimalDivideType(
      RelDataTypeFactory types, RelDataType dividend, RelDataType divisor) {
    return super.deriveDecimalDivideType(types, dividend, divisor) == null
        ? null
        : unconstrainedDecimal(types);
  }

  @Override
  public boolean shouldConvertRaggedUnionTypesToVarying() {
    return true;
  }
}
