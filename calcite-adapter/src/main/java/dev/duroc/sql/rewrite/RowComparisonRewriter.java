package dev.duroc.sql.rewrite;

import dev.duroc.algebra.RelNodes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Compares rows such as {@code (a, b) < (1, 2)} field by field, so that NULL has SQL's meaning. */
final class RowComparisonRewriter {
  private RowComparisonRewriter() {}

  /** The comparison in terms of its fields, or itself if it is not of two rows of one width. */
  static SqlNode expand(SqlCall comparison) {
    for (int side = 0; side < 2; side++) {
      if (comparison.operand(side).isA(SqlKind.QUERY)
          && comparison.operand(1 - side) instanceof SqlCall row
          && row.getKind() == SqlKind.ROW) {
        return withQuery(comparison, side, row.operandCount());
      }
    }
    return comparison.operand(0) instanceof SqlCall left
            && comparison.operand(1) instanceof SqlCall right
            && left.getKind() == SqlKind.ROW
            && right.getKind() == SqlKind.ROW
            && left.operandCount() == right.operandCount()
        ? from(0, comparison, left, right)
        : comparison;
  }

  /** {@code (a, b) = (query)} is {@code (SELECT (a, b) = (x, y) FROM (query) AS q (x, y))}. */
  private static SqlNode withQuery(SqlCall comparison, int side, int width) {
    SqlParserPos at = comparison.getParserPosition();
    List<SqlNode> columns =
        IntStream.range(0, width)
            .<SqlNode>mapToObj(i -> new SqlIdentifier("$field" + i, at))
            .toList();
    List<SqlNode> sides = new ArrayList<>(comparison.getOperandList());
    SqlNode query = sides.set(side, SqlStdOperatorTable.ROW.createCall(at, columns));
    SqlNode table =
        SqlStdOperatorTable.AS.createCall(
            at, RelNodes.concat(List.of(query, new SqlIdentifier("$row", at)), columns));
    SqlNodeList test = SqlNodeList.of(expand(comparison.getOperator().createCall(at, sides)));
    return new SqlSelect(
        at, null, test, table, null, null, null, null, null, null, null, null, null);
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
