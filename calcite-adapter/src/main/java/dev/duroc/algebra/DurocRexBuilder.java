package dev.duroc.algebra;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * A {@link RexBuilder} that leaves casts of literals for Duroc to evaluate. Calcite's builder folds
 * them immediately, by rules that differ from PostgreSQL's: it pads strings and decimals, and
 * treats a number as a count of days.
 */
final class DurocRexBuilder extends RexBuilder {
  DurocRexBuilder() {
    super(new DurocTypeFactory());
  }

  @Override
  public RexNode makeCast(
      SqlParserPos position,
      RelDataType type,
      RexNode operand,
      boolean matchNullability,
      boolean safe,
      RexLiteral format) {
    return operand instanceof RexLiteral literal && !preservesValue(literal, type)
        ? makeAbstractCast(position, type, operand, safe, format)
        : super.makeCast(position, type, operand, matchNullability, safe, format);
  }

  private static boolean preservesValue(RexLiteral literal, RelDataType to) {
    RelDataType from = literal.getType();
    if (literal.isNull()) {
      return true;
    }
    if (SqlTypeUtil.isCharacter(from) && to.getSqlTypeName() == SqlTypeName.VARCHAR) {
      return SqlTypeUtil.comparePrecision(to.getPrecision(), from.getPrecision()) >= 0;
    }
    if (SqlTypeUtil.isExactNumeric(from) && SqlTypeUtil.isExactNumeric(to)) {
      return !DurocTypeSystem.isUnconstrained(to)
          && to.getScale() >= from.getScale()
          && to.getPrecision() - to.getScale() >= from.getPrecision() - from.getScale()
          && (SqlTypeUtil.isDecimal(to) || SqlTypeUtil.isIntType(from));
    }
    return from.getSqlTypeName() == to.getSqlTypeName() && from.getPrecision() == to.getPrecision();
  }
}
