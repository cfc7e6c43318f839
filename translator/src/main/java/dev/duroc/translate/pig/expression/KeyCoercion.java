package dev.duroc.translate.pig.expression;

import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.builtin.type.PigType;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Terms that Pig compares as keys, or unites, and that must so be held in just the same way. */
public final class KeyCoercion {
  private KeyCoercion() {}

  /** Terms of a SQL type, all in one Pig type. */
  public static List<PigExpression> alike(List<PigExpression> terms, RelDataType type) {
    if (SqlTypeUtil.isNumeric(type)
        || terms.stream().map(PigExpression::type).distinct().count() == 1) {
      return NumericCoercion.alike(terms);
    }
    return terms.stream().map(expression -> expression.cast(RexTranslator.pigType(type))).toList();
  }

  /** The two sides of an equality, as keys that are equal just where it holds. */
  public static List<PigExpression> pair(
      PigExpression left,
      RelDataType leftType,
      PigExpression right,
      RelDataType rightType,
      ScriptAnnotations annotations) {
    if (NumericCoercion.isWhole(left) && NumericCoercion.isWhole(right)) {
      return List.of(left, right);
    }
    boolean leftIsFiner =
        SqlTypeUtil.isDecimal(leftType)
            && (DurocTypeSystem.isUnconstrained(leftType)
                || !SqlTypeUtil.isDecimal(rightType)
                || (!DurocTypeSystem.isUnconstrained(rightType)
                    && leftType.getScale() >= rightType.getScale()));
    RelDataType type = leftIsFiner ? leftType : rightType;
    return alike(List.of(left, right), type).stream()
        .map(expression -> NumericCoercion.asKey(expression, type, annotations))
        .toList();
  }

  /** Two keys in place of one, by which NULL meets NULL. */
  public static List<PigExpression> matchingNull(PigExpression key, ScriptAnnotations annotations) {
    annotations.note(
        "NULL must match NULL here, and to Pig it never does. So join on a flag and a stand-in.");
    PigExpression standIn =
        switch (key.type().kind()) {
          case CHARARRAY -> PigExpression.literal("");
          case BOOLEAN -> PigExpression.literal(false);
          case DATETIME ->
              PigExpression.call("ToDate", PigType.DATETIME, PigExpression.literal(0L));
          default -> NumericCoercion.as(key.type(), PigExpression.literal(0));
        };
    return List.of(key.nullFlag(), ConditionalTranslator.coalesce(key, standIn));
  }
}
