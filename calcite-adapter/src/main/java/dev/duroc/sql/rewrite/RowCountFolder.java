package dev.duroc.sql.rewrite;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqltype.SqlValueParser;
import dev.duroc.sqltype.TypeNames;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates the count of a LIMIT or an OFFSET, where Calcite takes only a number or a parameter.
 */
final class RowCountFolder {
  private RowCountFolder() {}

  /** Returns null for NULL, which means no limit or no offset. */
  static @Nullable SqlNode fold(@Nullable SqlNode count, ParsedSql parsed) {
    if (count == null || count instanceof SqlDynamicParam) {
      return count;
    } else if (count instanceof SqlCall cast && cast.getKind() == SqlKind.CAST) {
      return fold(withoutCast(cast), parsed);
    } else if (SqlUtil.isNull(count)) {
      return null;
    }
    BigInteger rows =
        count instanceof SqlNumericLiteral number
            ? number.getValueAs(BigDecimal.class).setScale(0, RoundingMode.HALF_UP).toBigInteger()
            : evaluate(count, parsed);
    if (rows.signum() < 0) {
      throw Diagnostic.error(ErrorCode.OUT_OF_RANGE, "a number of rows cannot be " + rows)
          .at(parsed.span(count))
          .toException();
    }
    return SqlLiteral.createExactNumeric(rows.toString(), count.getParserPosition());
  }

  /** The operand of a cast, as a number if it is a quoted one. A float rounds half to even. */
  private static SqlNode withoutCast(SqlCall cast) {
    if (cast.operand(0) instanceof SqlCharStringLiteral text
        && !isCastTo(SqlTypeName.INT_TYPES, cast)
        && SqlValueParser.read(text.getValueAs(String.class), SqlTypeName.DECIMAL)
            instanceof BigDecimal number) {
      boolean approximate = isCastTo(SqlTypeName.APPROX_TYPES, cast);
      return SqlLiteral.createExactNumeric(
          number
              .setScale(0, approximate ? RoundingMode.HALF_EVEN : RoundingMode.HALF_UP)
              .toPlainString(),
          cast.getParserPosition());
    }
    return cast.operand(0);
  }

  /** Rewrites digits that are quoted, or cast to an integer type, as a number. */
  static SqlNode integerLiteral(SqlNode node) {
    SqlNode value =
        node instanceof SqlCall cast && isCastTo(SqlTypeName.INT_TYPES, cast)
            ? cast.operand(0)
            : node;
    return value instanceof SqlLiteral literal
            && Objects.toString(literal.toValue()).matches("\\d+")
        ? SqlLiteral.createExactNumeric(
            Objects.toString(literal.toValue()), node.getParserPosition())
        : node;
  }

  private static boolean isCastTo(List<SqlTypeName> types, SqlCall call) {
    return call.getKind() == SqlKind.CAST
        && call.operand(1) instanceof SqlDataTypeSpec type
        && TypeNames.find(type.getTypeNameSpec().toString())
            .filter(entry -> types.contains(entry.typeName()))
            .isPresent();
  }

  private static BigInteger evaluate(SqlNode node, ParsedSql parsed) {
    if (node instanceof SqlLiteral literal
        && Objects.toString(literal.toValue()).matches("-?\\d+")) {
      return new BigInteger(Objects.toString(literal.toValue()));
    } else if (node instanceof SqlCall cast && isCastTo(SqlTypeName.INT_TYPES, cast)) {
      return evaluate(cast.operand(0), parsed);
    } else if (!(node instanceof SqlCall call
        && call.operandCount() == 2
        && call.getOperator().getName().matches("[-+*/]"))) {
      throw Diagnostic.unsupported("a number of rows that is not arithmetic on integers")
          .at(parsed.span(node))
          .fix("write one in digits, as in `LIMIT 10`")
          .toException();
    } else {
      BigInteger left = evaluate(call.operand(0), parsed);
      BigInteger right = evaluate(call.operand(1), parsed);
      String operator = call.getOperator().getName();
      if (operator.equals("/") && right.signum() == 0) {
        throw Diagnostic.error(ErrorCode.DIVISION_BY_ZERO, "division by zero")
            .at(parsed.span(node))
            .toException();
      }
      return switch (operator) {
        case "+" -> left.add(right);
        case "-" -> left.subtract(right);
        case "*" -> left.multiply(right);
        default -> left.divide(right);
      };
    }
  }
}
