package dev.duroc.sql.function;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.algebra.PhysicalType;
import dev.duroc.algebra.SqlArrays;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sql.function.number.ArithmeticOperators;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** The operators on arrays and maps: {@code ARRAY[...]}, {@code []}, {@code ||} and ANY. */
public final class ArrayOperators {
  /** {@code ||} with an array on either side. */
  public static final SqlFunction CONCATENATE =
      InternalOperators.of("ARRAY ||", ArrayOperators::commonArray);

  /**
   * Represents {@code value = ANY (array)} as a call on {@code (value, array, comparison)}, where
   * the last is the comparison's name.
   */
  public static final SqlFunction ANY = InternalOperators.of("ANY", ArrayOperators::anyReturnType);

  private ArrayOperators() {}

  /**
   * Lowers a call to operators that the engine implements, if it is a call to one of these
   * operators.
   */
  static Optional<RexNode> implement(RexCall call, RexBuilder rex, Span span) {
    List<RexNode> operands = call.getOperands();
    RelDataType type = call.getType();
    if (call.isA(SqlKind.ARRAY_VALUE_CONSTRUCTOR) || call.getOperator().getName().equals("ARRAY")) {
      if (call.isA(SqlKind.ARRAY_VALUE_CONSTRUCTOR) && depth(type) > 1) {
        throw SqlArrays.multidimensional().orAt(span);
      }
      return Optional.of(construct(operands, type, rex, span));
    } else if (call.isA(SqlKind.ITEM) && !operands.get(0).getType().isStruct()) {
      boolean byKey = SqlTypeUtil.isCharacter(operands.get(1).getType());
      return Optional.of(
          methodOperator(byKey ? "entry" : "element").at(span).call(rex, type, operands));
    } else if (call.getOperator().equals(CONCATENATE)) {
      List<RexNode> arrays =
          Lists.transform(
              operands,
              side ->
                  depth(side.getType()) == depth(type) || isUntypedArray(side)
                      ? SqlCasts.implement(rex, side, type, span)
                      : construct(List.of(side), type, rex, span));
      return Optional.of(
          methodOperator("concatenate")
              .binding(PhysicalType.of(type))
              .acceptingNulls()
              .call(rex, type, arrays));
    } else if (call.getOperator().equals(ANY)) {
      RelDataType common =
          comparedArray(rex.getTypeFactory(), RexUtil.types(operands.subList(0, 2)));
      RexNode value =
          SqlCasts.implement(rex, operands.get(0), requireNonNull(common.getComponentType()), span);
      SqlKind comparison = SqlKind.valueOf(requireNonNull(RexLiteral.stringValue(operands.get(2))));
      return Optional.of(
          methodOperator("any")
              .binding(comparison)
              .acceptingNulls()
              .call(
                  rex,
                  type,
                  List.of(value, SqlCasts.implement(rex, operands.get(1), common, span))));
    }
    return Optional.empty();
  }

  /** Whether an operand of {@code ||} is a bare NULL, or a quoted literal such as '{1,2}'. */
  private static boolean isUntypedArray(RexNode side) {
    return TypeFamily.of(side.getType()) == TypeFamily.UNTYPED
        && (RexLiteral.isNullLiteral(side)
            || (SqlCasts.constant(side) instanceof String text && text.strip().startsWith("{")));
  }

  private static RexNode construct(
      List<RexNode> elements, RelDataType type, RexBuilder rex, Span span) {
    RelDataType elementType = requireNonNull(type.getComponentType());
    return methodOperator("array")
        .binding(PhysicalType.of(type))
        .acceptingNulls()
        .call(
            rex,
            type,
            Lists.transform(
                elements, element -> SqlCasts.implement(rex, element, elementType, span)));
  }

  private static JavaMethodOperator methodOperator(String method) {
    return JavaMethodOperator.of(method.toUpperCase(Locale.ROOT), ArrayOperators.class, method);
  }

  private static int depth(RelDataType type) {
    RelDataType element = type.getComponentType();
    return element == null ? 0 : 1 + depth(element);
  }

  private static RelDataType anyReturnType(SqlOperatorBinding binding) {
    RelDataTypeFactory types = binding.getTypeFactory();
    commonArray(types, binding.collectOperandTypes().subList(0, 2));
    return types.createTypeWithNullability(types.createSqlType(SqlTypeName.BOOLEAN), true);
  }

  private static RelDataType commonArray(SqlOperatorBinding binding) {
    return commonArray(binding.getTypeFactory(), binding.collectOperandTypes());
  }

  /** Like {@link #commonArray}, but REAL is compared with an exact number as DOUBLE. */
  private static RelDataType comparedArray(RelDataTypeFactory types, List<RelDataType> parts) {
    RelDataType common = commonArray(types, parts);
    boolean widens =
        TypeFamily.of(requireNonNull(common.getComponentType())) == TypeFamily.REAL
            && parts.stream()
                .map(part -> Objects.requireNonNullElse(part.getComponentType(), part))
                .anyMatch(SqlTypeUtil::isExactNumeric);
    return widens ? commonArray(types, List.of(TypeFamily.DOUBLE.toType(types))) : common;
  }

  /** The common array type for a mix of arrays and single values. */
  private static RelDataType commonArray(RelDataTypeFactory types, List<RelDataType> parts) {
    int depth = Math.max(1, parts.stream().mapToInt(ArrayOperators::depth).max().orElse(1));
    List<RelDataType> elements =
        Lists.transform(
            parts, part -> depth(part) == depth ? requireNonNull(part.getComponentType()) : part);
    RelDataType element = ConditionalFunctions.commonType("an array", types, elements);
    return types.createTypeWithNullability(
        types.createArrayType(types.createTypeWithNullability(element, true), -1), true);
  }

  public static Object array(PhysicalType physicalType, @Nullable Object... elements) {
    return SqlArrays.array(physicalType, Arrays.asList(elements));
  }

  public static @Nullable Object element(Object array, long position) {
    return ArithmeticOperators.narrow(position) < 1 || position > SqlArrays.count(array)
        ? null
        : Iterables.get(SqlArrays.of(array), (int) position - 1);
  }

  public static @Nullable Object entry(Object map, String key) {
    return map instanceof Map<?, ?> entries ? entries.get(key) : null;
  }

  public static @Nullable Object concatenate(
      PhysicalType physicalType, @Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return left == null ? right : left;
    }
    return SqlArrays.array(
        physicalType,
        Lists.newArrayList(Iterables.concat(SqlArrays.of(left), SqlArrays.of(right))));
  }

  public static @Nullable Boolean any(
      SqlKind comparison, @Nullable Object value, @Nullable Object array) {
    if (array == null) {
      return null;
    }
    Boolean found = false;
    for (Object element : SqlArrays.of(array)) {
      if (value == null || element == null) {
        found = null;
      } else if (holds(comparison, SqlArrays.compareValues(value, element))) {
        return true;
      }
    }
    return found;
  }

  private static boolean holds(SqlKind comparison, int order) {
    return switch (comparison) {
      case EQUALS -> order == 0;
      case NOT_EQUALS -> order != 0;
      case LESS_THAN -> order < 0;
      case LESS_THAN_OR_EQUAL -> order <= 0;
      case GREATER_THAN -> order > 0;
      default -> order >= 0;
    };
  }
}
