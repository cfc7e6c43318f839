package dev.duroc.translate.pig.expression;

import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.builtin.type.PigType;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Coerces expressions that Pig compares as keys or combines in a UNION, and that must therefore
 * have identical representations.
 */
public final class KeyCoercion {
  private KeyCoercion() {}

  /** Coerces expressions of one SQL type to a single Pig type. */
  public static List<PigExpression> toCommonType(
      List<PigExpression> expressions, RelDataType type) {
    if (SqlTypeUtil.isNumeric(type)
        || expressions.stream().map(PigExpression::type).distinct().count() == 1) {
      return NumericCoercion.toCommonType(expressions);
    }
    return expressions.stream()
        .map(expression -> expression.cast(RexTranslator.pigType(type)))
        .toList();
  }

  /**
   * Converts the two sides of an equality to keys that are equal exactly when the equality holds.
   */
  public static List<PigExpression> pair(
      PigExpression left,
      RelDataType leftType,
      PigExpression right,
      RelDataType rightType,
      ScriptAnnotations annotations) {
    if (NumericCoercion.isInteger(left) && NumericCoercion.isInteger(right)) {
      return List.of(left, right);
    }
    boolean leftIsMorePrecise =
        SqlTypeUtil.isDecimal(leftType)
            && (DurocTypeSystem.isUnconstrained(leftType)
                || !SqlTypeUtil.isDecimal(rightType)
                || (!DurocTypeSystem.isUnconstrained(rightType)
                    && leftType.getScale() >= rightType.getScale()));
    RelDataType type = leftIsMorePrecise ? leftType : rightType;
    return toCommonType(List.of(left, right), type).stream()
        .map(expression -> NumericCoercion.asKey(expression, type, annotations))
        .toList();
  }

  /** Replaces a key by two, a null flag and a non-null value, so that NULL matches NULL. */
  public static List<PigExpression> nullSafeKeys(PigExpression key, ScriptAnnotations annotations) {
    annotations.note(
        "NULL must match NULL here, but in Pig it never does. So join on a flag and a placeholder.");
    PigExpression placeholder =
        switch (key.type().kind()) {
          case CHARARRAY -> PigExpression.literal("");
          case BOOLEAN -> PigExpression.literal(false);
          case DATETIME ->
              PigExpression.call("ToDate", PigType.DATETIME, PigExpression.literal(0L));
          default -> NumericCoercion.coerce(key.type(), PigExpression.literal(0));
        };
    return List.of(key.nullFlag(), ConditionalTranslator.coalesce(key, placeholder));
  }
}
