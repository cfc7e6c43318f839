package dev.duroc.sql;

import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Compares rows such as {@code (a, b) < (1, 2)} field by field, so that NULL has SQL's meaning. */
final class RowComparisons {
  private RowComparisons() {}

  /** The comparison in terms of its fields, or itself if it is not of two rows of one width. */
  static SqlNode expand(SqlCall comparison) {
    return comparison.operand(0) instanceof SqlCall left
            && comparison.operand(1) instanceof SqlCall right
            && left.getKind() == SqlKind.ROW
            && right.getKind() == SqlKind.ROW
            && left.operandCount() == right.operandCount()
        ? from(0, comparison, left, right)
        : comparison;
  }

  private static SqlNode from(int field, SqlCall comparison, SqlCall left, SqlCall right) {
    SqlParserPos at = comparison.getParserPosition();
    Function<SqlOperator, SqlNode> test =
        operator -> expand(operator.createCall(at, left.operand(field), right.operand(field)));
    if (field == left.operandCount() - 1) {
      return test.apply(comparison.getOperator());
    }
    SqlNode rest = from(field + 1, comparison, left, right);
    SqlNode tieThenRest =
        SqlStdOperatorTable.AND.createCall(at, test.apply(SqlStdOperatorTable.EQUALS), rest);
    return switch (comparison.getKind()) {
      case EQUALS -> tieThenRest;
      case NOT_EQUALS ->
          SqlStdOperatorTable.OR.createCall(at, test.apply(SqlStdOperatorTable.NOT_EQUALS), rest);
      case LESS_THAN, LESS_THAN_OR_EQUAL ->
          SqlStdOperatorTable.OR.createCall(
              at, test.apply(SqlStdOperatorTable.LESS_THAN), tieThenRest);
      default ->
          SqlStdOperatorTable.OR.createCall(
              at, test.apply(SqlStdOperatorTable.GREATER_THAN), tieThenRest);
    };
  }
}
