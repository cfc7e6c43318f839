package dev.duroc.latin.bind.expression;

import static dev.duroc.builtin.type.PigType.BIGDECIMAL;
import static dev.duroc.builtin.type.PigType.BIGINTEGER;
import static dev.duroc.builtin.type.PigType.BOOLEAN;
import static dev.duroc.builtin.type.PigType.BYTEARRAY;
import static dev.duroc.builtin.type.PigType.CHARARRAY;
import static dev.duroc.builtin.type.PigType.DOUBLE;
import static dev.duroc.builtin.type.PigType.FLOAT;
import static dev.duroc.builtin.type.PigType.INT;
import static dev.duroc.builtin.type.PigType.LONG;

import dev.duroc.builtin.type.PigType;
import dev.duroc.latin.bind.scope.NamedExpression;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.value.RuntimeType;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Assigns types to the literals in a script. */
public final class LiteralBinder {
  private LiteralBinder() {}

  /**
   * Returns the constant for a literal. Null is a bytearray, so it is coerced to the type of the
   * other operand.
   */
  public static BoundExpression.Constant of(@Nullable Object value) {
    PigType type =
        switch (RuntimeType.of(value)) {
          case BOOLEAN -> BOOLEAN;
          case INT -> INT;
          case LONG -> LONG;
          case FLOAT -> FLOAT;
          case DOUBLE -> DOUBLE;
          case BIG_INTEGER -> BIGINTEGER;
          case BIG_DECIMAL -> BIGDECIMAL;
          case TEXT -> CHARARRAY;
          default -> BYTEARRAY;
        };
    return new BoundExpression.Constant(value, type);
  }

  /** Widens the tuples of a constant bag to their common type, if they have one. */
  static List<NamedExpression> widenToCommonType(List<NamedExpression> tuples) {
    Optional<PigType> common = Optional.of(BYTEARRAY);
    for (NamedExpression tuple : tuples) {
      common = common.flatMap(type -> PigTypeCoercion.common(type, tuple.type()));
    }
    return common
        .map(
            type ->
                tuples.stream()
                    .map(tuple -> tuple.with(PigTypeCoercion.to(type, tuple.expression())))
                    .toList())
        .orElse(tuples);
  }
}
