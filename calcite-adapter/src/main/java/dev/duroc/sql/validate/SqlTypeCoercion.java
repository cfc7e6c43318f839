package dev.duroc.sql.validate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.algebra.ExtendedTypes;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sqltype.TemporalType;
import dev.duroc.sqltype.TypeNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeCoercionRule;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.implicit.TypeCoercionImpl;
import org.jspecify.annotations.Nullable;

/** Calcite's implicit casts, with PostgreSQL's choice of type where the two differ. */
final class SqlTypeCoercion extends TypeCoercionImpl {
  /** The casts that Calcite allows, and PostgreSQL's between times and intervals. */
  static final SqlTypeCoercionRule CASTS = casts();

  private final boolean mixedTypesAreText;

  SqlTypeCoercion(RelDataTypeFactory types, SqlValidator validator, boolean mixedTypesAreText) {
    super(types, validator);
    this.mixedTypesAreText = mixedTypesAreText;
  }

  @Override
  public @Nullable RelDataType commonTypeForBinaryComparison(
      @Nullable RelDataType left, @Nullable RelDataType right) {
    if (left == null || right == null) {
      return null;
    }
    if (ExtendedTypes.isExtended(left) || ExtendedTypes.isExtended(right)) {
      return commonExtendedType(left, right);
    } else if (SqlTypeUtil.isInterval(left) && right.getSqlTypeName() == SqlTypeName.CHAR) {
      return left;
    } else if (SqlTypeUtil.isInterval(right) && left.getSqlTypeName() == SqlTypeName.CHAR) {
      return right;
    } else if (SqlTypeUtil.isArray(left) != SqlTypeUtil.isArray(right)) {
      return getWiderTypeForTwo(left, right, false);
    } else if (hasFixedScale(left) && hasFixedScale(right) && left.getScale() != right.getScale()) {
      // Padding does not show in a comparison, and a fixed scale is faster.
      int digits =
          Math.max(left.getPrecision() - left.getScale(), right.getPrecision() - right.getScale());
      return nullableIfEither(
          DurocTypeSystem.decimal(factory, digits, Math.max(left.getScale(), right.getScale())),
          left,
          right);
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
    if (mixedTypesAreText
        && SqlTypeUtil.isCharacter(left) != SqlTypeUtil.isCharacter(right)
        && isScalar(left)
        && isScalar(right)) {
      return nullableIfEither(factory.createSqlType(SqlTypeName.VARCHAR), left, right);
    }
    if (ExtendedTypes.isExtended(left)
        || ExtendedTypes.isExtended(right)
        || (SqlTypeUtil.isDatetime(left) && left.getSqlTypeName() == right.getSqlTypeName())) {
      RelDataType common = factory.leastRestrictive(List.of(left, right));
      return common == null ? null : withAllPlaces(common);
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

  /** Also coerces the operands of ANY and ALL, as Calcite does only those of IN. */
  @Override
  public boolean inOperationCoercion(SqlCallBinding binding) {
    SqlCall call = binding.getCall();
    if (call.getKind() == SqlKind.SOME || call.getKind() == SqlKind.ALL) {
      SqlCall in =
          SqlStdOperatorTable.IN.createCall(call.getParserPosition(), call.getOperandList());
      boolean coerced = inOperationCoercion(new SqlCallBinding(validator, binding.getScope(), in));
      call.setOperand(0, in.operand(0));
      return coerced;
    } else if (binding.getOperandType(0).getSqlTypeName() == SqlTypeName.REAL
        && call.operand(1) instanceof SqlNodeList values) {
      coerceRealList(binding.getScope(), call, values);
      return true;
    } else if (mixedTypesAreText) {
      // Compared values are not results, so a number does not become text.
      return new SqlTypeCoercion(factory, validator, false).inOperationCoercion(binding);
    }
    return super.inOperationCoercion(binding);
  }

  /**
   * In a list that a REAL is sought in, several constants take its type. Any other exact number is
   * compared as a DOUBLE.
   */
  private void coerceRealList(SqlValidatorScope scope, SqlCall in, SqlNodeList values) {
    RelDataType real = factory.createSqlType(SqlTypeName.REAL);
    RelDataType wide = factory.createSqlType(SqlTypeName.DOUBLE);
    List<SqlNode> constants = values.stream().filter(SqlTypeCoercion::isConstant).toList();
    boolean hasDouble =
        constants.stream()
            .anyMatch(
                value -> TypeFamily.of(validator.deriveType(scope, value)) == TypeFamily.DOUBLE);
    for (int i = 0; i < values.size(); i++) {
      SqlNode value = values.get(i);
      if (!hasDouble
          && (value instanceof SqlCharStringLiteral
              || (constants.size() > 1 && isConstant(value)))) {
        coerceColumnType(scope, values, i, real);
      }
      coerceColumnType(scope, values, i, wide);
    }
    coerceOperandType(scope, in, 0, wide);
  }

  private static boolean isConstant(SqlNode value) {
    return value instanceof SqlCall call
        ? call.getOperandList().stream().allMatch(part -> part == null || isConstant(part))
        : value instanceof SqlNodeList list
            ? list.stream().allMatch(SqlTypeCoercion::isConstant)
            : !(value instanceof SqlIdentifier);
  }

  /** Casts each quoted literal in VALUES to the type of the other values in its column. */
  void coerceValues(SqlValidatorScope scope, SqlCall values) {
    List<SqlCall> rows = values.getOperandList().stream().map(SqlCall.class::cast).toList();
    int width = rows.stream().mapToInt(SqlCall::operandCount).min().orElse(0);
    for (int i = 0; i < width; i++) {
      int column = i;
      Map<Boolean, List<SqlCall>> quoted =
          rows.stream()
              .collect(partitioningBy(row -> row.operand(column) instanceof SqlCharStringLiteral));
      List<SqlCall> literals = requireNonNull(quoted.get(true));
      if (literals.isEmpty()) {
        continue;
      }
      List<RelDataType> types =
          requireNonNull(quoted.get(false)).stream()
              .map(row -> validator.deriveType(scope, row.operand(column)))
              .filter(type -> !TypeFamily.of(type).isText())
              .collect(toCollection(ArrayList::new));
      if (!types.isEmpty()) {
        types.add(validator.deriveType(scope, literals.get(0).operand(column)));
        RelDataType common = getWiderTypeFor(types, false);
        if (common != null) {
          literals.forEach(row -> coerceOperandType(scope, row, column, common));
        }
      }
    }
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

  private static boolean isScalar(RelDataType type) {
    return !SqlTypeUtil.isNull(type) && !type.isStruct() && type.getComponentType() == null;
  }

  private static boolean hasFixedScale(RelDataType type) {
    return SqlTypeUtil.isExactNumeric(type) && !DurocTypeSystem.isUnconstrained(type);
  }

  private RelDataType nullableIfEither(RelDataType type, RelDataType left, RelDataType right) {
    return factory.createTypeWithNullability(type, left.isNullable() || right.isNullable());
  }
}
