package dev.duroc.algebra;

import java.math.RoundingMode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's type system, with PostgreSQL's answer wherever the two differ.
 *
 * <p>Calcite has no counterpart of PostgreSQL's bare NUMERIC, whose values each have a scale of
 * their own. The widest DECIMAL stands for it here: Calcite's rules for mixing decimals all lead to
 * that type and never away from it.
 */
public final class DurocTypeSystem extends RelDataTypeSystemImpl {
  public static final DurocTypeSystem INSTANCE = new DurocTypeSystem();

  private static final int WIDEST_DECIMAL = 200;
  private static final int LONGEST_TEXT = 1 << 30;
  private static final int MILLISECONDS = 3;
  private static final int INTERVAL_DIGITS = 9;

  /** The digits that adding up as many values as a BIGINT can count may add. */
  private static final int SUM_DIGITS = 19;

  private DurocTypeSystem() {}

  /** The DECIMAL that neither rounds nor pads its values. */
  public static RelDataType unconstrainedDecimal(RelDataTypeFactory types) {
    return types.createSqlType(SqlTypeName.DECIMAL, WIDEST_DECIMAL, WIDEST_DECIMAL / 2);
  }

  /** Whether this is a DECIMAL whose precision and scale say nothing about its values. */
  public static boolean isUnconstrained(RelDataType type) {
    return SqlTypeUtil.isDecimal(type) && type.getPrecision() == WIDEST_DECIMAL;
  }

  /** The DECIMAL with these digits before and after the point, or else the unconstrained one. */
  public static RelDataType decimal(RelDataTypeFactory types, int wholeDigits, int scale) {
    return Math.max(wholeDigits, scale) >= WIDEST_DECIMAL / 2
        ? unconstrainedDecimal(types)
        : types.createSqlType(SqlTypeName.DECIMAL, wholeDigits + scale, scale);
  }

  @Override
  public int getMaxPrecision(SqlTypeName name) {
    return switch (name) {
      case DECIMAL -> WIDEST_DECIMAL;
      case CHAR, VARCHAR -> LONGEST_TEXT;
      default -> super.getMaxPrecision(name);
    };
  }

  @Override
  public int getMaxScale(SqlTypeName name) {
    return name == SqlTypeName.DECIMAL ? WIDEST_DECIMAL / 2 : super.getMaxScale(name);
  }

  @Override
  public int getDefaultPrecision(SqlTypeName name) {
    if (name == SqlTypeName.TIME || name == SqlTypeName.TIMESTAMP) {
      return MILLISECONDS;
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
          case REAL -> types.createSqlType(SqlTypeName.DOUBLE);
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
