package dev.duroc.sql.function;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sqltype.TypeNames;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.type.MapSqlType;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlReturnTypeInference;

/** The functions that stand for syntax, and that the optimiser removes. */
public final class InternalOperators {
  /**
   * {@code (array)}: in a projection, each element in turn, so that a row gives several. Arrays in
   * one projection go side by side, the shorter ones ending in nulls. A map's elements are tuples
   * of a key and a value.
   */
  public static final SqlFunction EACH =
      of("EACH", binding -> elementType(binding.getOperandType(0), binding.getTypeFactory()));

  /** UNNEST in a SELECT list: {@link #EACH}, but a tuple of one field is just that field. */
  public static final SqlFunction UNNEST =
      of(
          "UNNEST",
          binding -> {
            RelDataType element = EACH.inferReturnType(binding);
            return element.isStruct() && element.getFieldCount() == 1
                ? element.getFieldList().get(0).getType()
                : element;
          });

  /** Beside {@link #EACH}, the position of the element, from 1. */
  public static final SqlFunction ORDINALITY = of("ORDINALITY", ReturnTypes.INTEGER);

  /** As the last sort key of a window, says that its frame counts groups of tied rows. */
  public static final SqlFunction GROUPS = of("GROUPS", ReturnTypes.INTEGER);

  private InternalOperators() {}

  /** A function whose arguments are checked by working out its type. */
  static SqlFunction of(String name, SqlReturnTypeInference type) {
    return SqlBasicFunction.create(name, type, OperandTypes.VARIADIC);
  }

  static RelDataType elementType(RelDataType container, RelDataTypeFactory types) {
    RelDataType element = container.getComponentType();
    if (container instanceof MapSqlType map) {
      element =
          types.builder().add("key", map.getKeyType()).add("value", map.getValueType()).build();
    } else if (element == null) {
      throw Diagnostic.error(
              ErrorCode.TYPE_MISMATCH, "expected an array, and this is " + TypeNames.of(container))
          .fix("make one with `ARRAY[1, 2]` or `STRING_TO_ARRAY(text, ',')`")
          .toException();
    }
    return types.createTypeWithNullability(element, true);
  }
}
