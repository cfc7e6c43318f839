package dev.duroc.sql.validate;

import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.TypeSyntax;
import dev.duroc.sqltype.SqlValueParser;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/**
 * Lets an untyped parameter that holds any number be compared with an integer, so that {@code n <
 * ?} with the string {@code 1.5} holds for 1.
 */
final class ComparedParameters {
  private ComparedParameters() {}

  /** Casts such an operand of a comparison to DECIMAL, in place. */
  static void widen(SqlNode node, SqlValidatorScope scope, ParsedSql parsed) {
    if (!(node instanceof SqlBasicCall call && call.isA(SqlKind.BINARY_COMPARISON))) {
      return;
    }
    for (int side = 0; side < 2; side++) {
      if (call.operand(side) instanceof SqlCharStringLiteral value
          && parsed.index().isParameter(parsed.span(value))) {
        String text = value.getValueAs(String.class);
        RelDataType other = scope.getValidator().deriveType(scope, call.operand(1 - side));
        if (SqlTypeUtil.isIntType(other)
            && SqlValueParser.read(text, other.getSqlTypeName()) == null
            && SqlValueParser.read(text, SqlTypeName.DECIMAL) != null) {
          TypeSyntax decimal = new TypeSyntax(parsed.span(value), "DECIMAL", List.of(), 0);
          call.setOperand(side, decimal.cast(value, value.getParserPosition()));
        }
      }
    }
  }
}
