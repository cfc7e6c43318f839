package dev.duroc.sql.validate;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.algebra.ExtendedTypes;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sqltype.TemporalType;
import dev.duroc.sqltype.TypeNames;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.type.SqlTypeCoercionRule;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.implicit.TypeCoercionImpl;
import org.jspecify.annotations.Nullable;

/** Calcite's implicit casts, with PostgreSQL's choice of type where the two differ. */
final class SqlTypeCoercion extends TypeCoercionImpl {
  /** The casts that Calcite allows, and PostgreSQL's between times and intervals. */
  static final SqlTypeCoercionRule CASTS = casts();

  SqlTypeCoercion(RelDataTypeFactory types, SqlValidator validator) {
    super(types, validator);
  }

  @Override
  public @Nullable RelDataType commonTypeForBinaryComparison(
      @Nullable RelDataType left, @Nullable RelDataType right) {
    if (left == null || right == null) {
      return null;
    }
    if (ExtendedTypes.isExtended(left) || ExtendedTypes.isExtended(right)) {
      return commonExtendedType(left, right);
    } else if (SqlTypeUtil.isArray(left) != SqlTypeUtil.isArray(right)) {
      return getWiderTypeForTwo(left, right, false);
    }
    RelDataType timestamp = DurocTypeSystem.commonTimestamp(factory, List.of(left, right));
    RelDataType common =
        timestamp != null ? timestamp : super.commonTypeForBinaryComparison(left, right);
    boolean real = common != null && common.getSqlTypeName() == SqlTypeName.REAL;
    return real && (SqlTypeUtil.isExactNumeric(left) || SqlTypeUtil.isExactNumeric(right))
        ? nullableIfEither(factory.createSqlType(SqlTypeName.DOUBLE), left, right)
        : common == null ? null : withAllPlaces(common);
  }

  /**
   * In CASE, UNION and IN, a quoted literal takes the type of the other values, and not the
   * reverse.
   */
  @Override
  public @Nullable RelDataType getWiderTypeForTwo(
      @Nullable RelDataType left, @Nullable RelDataType right, boolean promoteToText) {
    if (left == null || right == null) {
      return null;
    }
    if (ExtendedTypes.isExtended(left) || ExtendedTypes.isExtended(right)) {
      return factory.leastRestrictive(List.of(left, right));
    }
    RelDataType timestamp = DurocTypeSystem.commonTimestamp(factory, List.of(left, right));
    RelDataType wider =
        timestamp != null ? timestamp : super.getWiderTypeForTwo(left, right, false);
    boolean leftIsLiteral = left.getSqlTypeName() == SqlTypeName.CHAR;
    if (wider != null || !(leftIsLiteral || right.getSqlTypeName() == SqlTypeName.CHAR)) {
      return wider == null ? null : withAllPlaces(wider);
    }
    RelDataType other = leftIsLiteral ? right : left;
    return nullableIfEither(
        SqlTypeUtil.isDecimal(other)
            ? DurocTypeSystem.unconstrainedDecimal(factory)
            : withAllPlaces(other),
        left,
        right);
  }

  /**
   * Sorts string types last, so that each literal is combined with a typed value before another
   * literal, which would make both strings.
   */
  @Override
  public @Nullable RelDataType getWiderTypeFor(List<RelDataType> types, boolean promoteToText) {
    return super.getWiderTypeFor(
        types.stream().sorted(Comparator.comparing(SqlTypeUtil::isCharacter)).toList(), false);
  }

  /**
   * In a list of several values, exact numbers take the type REAL from the value that is sought.
   */
  @Override
  public boolean inOperationCoercion(SqlCallBinding binding) {
    if (binding.getOperandType(0).getSqlTypeName() == SqlTypeName.REAL
        && binding.operand(1) instanceof SqlNodeList values
        && values.size() > 1) {
      for (int i = 0; i < values.size(); i++) {
        if (SqlTypeUtil.isExactNumeric(validator.deriveType(binding.getScope(), values.get(i)))) {
          coerceColumnType(binding.getScope(), values, i, factory.createSqlType(SqlTypeName.REAL));
        }
      }
      return true;
    }
    return super.inOperationCoercion(binding);
  }

  /** Text that is compared with a value of an extended type is read as that type. */
  private RelDataType commonExtendedType(RelDataType left, RelDataType right) {
    RelDataType extended = ExtendedTypes.isExtended(left) ? left : right;
    RelDataType other = ExtendedTypes.isExtended(left) ? right : left;
    if (!TypeFamily.of(other).isText() && !SqlTypeUtil.equalSansNullability(extended, other)) {
      throw Diagnostic.error(
              ErrorCode.TYPE_MISMATCH,
              "cannot compare " + TypeNames.of(left) + " with " + TypeNames.of(right))
          .fix("convert a value with `CAST(x AS type)`")
          .toException();
    }
    return nullableIfEither(extended, left, right);
  }

  /** Leaves the choice of type to {@link #commonTypeForBinaryComparison}. */
  @Override
  protected boolean dateTimeStringEquality(
      SqlCallBinding binding, RelDataType left, RelDataType right) {
    return false;
  }

  /** A literal that is combined with a TIMESTAMP(0) must not be rounded. */
  private RelDataType withAllPlaces(RelDataType type) {
    return SqlTypeUtil.isDatetime(type)
        ? factory.createTypeWithNullability(
            factory.createSqlType(type.getSqlTypeName()), type.isNullable())
        : type;
  }

  private static SqlTypeCoercionRule casts() {
    Map<SqlTypeName, ImmutableSet<SqlTypeName>> sources =
        new HashMap<>(SqlTypeCoercionRule.lenientInstance().getTypeMapping());
    SqlTypeName interval = TemporalType.INTERVAL.typeName();
    Map.of(SqlTypeName.TIME, interval, interval, SqlTypeName.TIME)
        .forEach(
            (to, from) ->
                sources.merge(
                    to, ImmutableSet.of(from), (a, b) -> Sets.union(a, b).immutableCopy()));
    return SqlTypeCoercionRule.instance(sources);
  }

  private RelDataType nullableIfEither(RelDataType type, RelDataType left, RelDataType right) {
    return factory.createTypeWithNullability(type, left.isNullable() || right.isNullable());
  }
}
