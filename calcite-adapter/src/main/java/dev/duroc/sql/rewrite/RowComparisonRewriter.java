package dev.duroc.sql.rewrite;

import dev.duroc.algebra.RelNodes;
import dev.duroc.sqlparser.BalancedTrees;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Expands row comparisons such as {@code (a, b) < (1, 2)} field by field, so that NULL has SQL
 * semantics.
 */
final class RowComparisonRewriter {
  private RowComparisonRewriter() {}

  /**
   * Expands a comparison into comparisons of fields. Returns it unchanged unless it compares two
   * rows of equal width.
   */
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
        ? expandFrom(0, comparison, left, right)
        : comparison;
  }

  /** A row is NULL if all its fields are, and NOT NULL if none is. */
  static SqlNode expandNullTest(SqlCall test) {
    if (!(test.operand(0) instanceof SqlCall row)
        || row.getKind() != SqlKind.ROW
        || row.operandCount() == 0) {
      return test;
    }
    return BalancedTrees.join(
        SqlStdOperatorTable.AND,
        row.getOperandList().stream()
            .<SqlNode>map(field -> test.getOperator().createCall(test.getParserPosition(), field))
            .toList());
  }

  /**
   * Rewrites {@code (a, b) = (query)} as {@code (SELECT (a, b) = (x, y) FROM (query) AS q (x, y))}.
   */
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
    return new SqlNodeFactory(at)
        .select(expand(comparison.getOperator().createCall(at, sides)), table);
  }

  private static SqlNode expandFrom(int field, SqlCall comparison, SqlCall left, SqlCall right) {
    SqlParserPos at = comparison.getParserPosition();
    Function<SqlOperator, SqlNode> condition =
        operator -> expand(operator.createCall(at, left.operand(field), right.operand(field)));
    if (field == left.operandCount() - 1) {
      return condition.apply(comparison.getOperator());
    }
    SqlNode rest = expandFrom(field + 1, comparison, left, right);
    SqlNode equalAndRest =
        SqlStdOperatorTable.AND.createCall(at, condition.apply(SqlStdOperatorTable.EQUALS), rest);
    return switch (comparison.getKind()) {
      case EQUALS, IS_NOT_DISTINCT_FROM ->
          SqlStdOperatorTable.AND.createCall(at, condition.apply(comparison.getOperator()), rest);
      case NOT_EQUALS, IS_DISTINCT_FROM ->
          SqlStdOperatorTable.OR.createCall(at, condition.apply(comparison.getOperator()), rest);
      case LESS_THAN, LESS_THAN_OR_EQUAL ->
          SqlStdOperatorTable.OR.createCall(
              at, condition.apply(SqlStdOperatorTable.LESS_THAN), equalAndRest);
      default ->
          SqlStdOperatorTable.OR.createCall(
              at, condition.apply(SqlStdOperatorTable.GREATER_THAN), equalAndRest);
    };
  }
}
