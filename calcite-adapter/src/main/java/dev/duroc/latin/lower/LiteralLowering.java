package dev.duroc.latin.lower;

import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.builtin.PigCasts;
import java.io.Serializable;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Lowers constants to Calcite literals. */
final class LiteralLowering {
  /** The operator for a constant that has no SQL literal. The value is bound to the operator. */
  private static final JavaMethodOperator CONSTANT =
      JavaMethodOperator.of("CONSTANT", PigCasts.class, "same");

  private LiteralLowering() {}

  static RexNode of(RexBuilder rex, @Nullable Object value, RelDataType nullable) {
    RelDataType type = rex.getTypeFactory().createTypeWithNullability(nullable, false);
    if (value == null) {
      return rex.makeNullLiteral(nullable);
    } else if (value instanceof Boolean || value instanceof Integer || value instanceof Long) {
      return rex.makeLiteral(value, type);
    } else if (value instanceof String text) {
      return rex.makeCast(type, rex.makeLiteral(text));
    } else if (value instanceof Double real && Double.isFinite(real) && !real.equals(-0.0)) {
      return rex.makeApproxLiteral(real, type);
    }
    return CONSTANT.binding((Serializable) value).call(rex, nullable, List.of());
  }
}
