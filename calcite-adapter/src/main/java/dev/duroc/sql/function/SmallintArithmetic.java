package dev.duroc.sql.function;

import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.sql.function.base.FunctionErrors;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;

/** The operators that give a SMALLINT of SMALLINTs. They compute an INTEGER, and then narrow it. */
public final class SmallintArithmetic {
  private static final Set<String> OPERATORS =
      Set.of("+", "-", "*", "/", "MOD", "ABS", "&", "|", "#", "~");

  private SmallintArithmetic() {}

  /** Whether a function takes all these arguments as SMALLINTs. */
  static boolean takes(String function, List<RelDataType> arguments) {
    return OPERATORS.contains(function) && areSmallints(arguments);
  }

  /** Whether the common type of these is SMALLINT. Quoted literals and NULL adapt to it. */
  static boolean areSmallints(List<RelDataType> arguments) {
    return arguments.stream().anyMatch(SmallintArithmetic::isSmallint)
        && arguments.stream()
            .allMatch(
                type ->
                    isSmallint(type)
                        || type.getSqlTypeName() == SqlTypeName.CHAR
                        || type.getSqlTypeName() == SqlTypeName.NULL);
  }

  /** Whether a function that would return an INTEGER returns a SMALLINT for these arguments. */
  static boolean gives(String function, List<RelDataType> arguments) {
    return function.matches("<<|>>") ? isSmallint(arguments.get(0)) : takes(function, arguments);
  }

  static boolean isSmallint(RelDataType type) {
    return type.getSqlTypeName() == SqlTypeName.SMALLINT;
  }

  /** The step from a function's INTEGER to its SMALLINT. */
  static JavaMethodOperator narrowing(String function) {
    return JavaMethodOperator.of(
        "SMALLINT", SmallintArithmetic.class, function.equals("<<") ? "lowBits" : "checked");
  }

  public static int lowBits(int value) {
    return (short) value;
  }

  public static int checked(int value) {
    if (value != (short) value) {
      throw FunctionErrors.outOfRange("SMALLINT")
          .fix("cast an operand to a wider type: `CAST(x AS INTEGER)`")
          .toException();
    }
    return value;
  }
}
