package dev.duroc.sqlparser.tree;

import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Syntax for which Calcite has no node. It is represented by a call that must be rewritten before
 * validation.
 */
public enum Marker {
  /** The keys of DISTINCT ON, as the first item of the SELECT list. */
  DISTINCT_ON,
  /** The count of a FETCH that ends in WITH TIES. */
  WITH_TIES,
  /** A count of rows that is a percentage of all. */
  PERCENT,
  /** A subquery of which only the first row is used. */
  FIRST_ROW,
  /** A column that Oracle's {@code (+)} follows. */
  OUTER,
  /** A function call in FROM. The second operand is whether WITH ORDINALITY follows it. */
  TABLE_FUNCTION,
  /** An array that holds the last arguments of a call. */
  VARIADIC,
  /** {@code ANY (…)} as the right operand of anything but a comparison. */
  ANY,
  /** {@code ALL (…)} as the right operand of anything but a comparison. */
  ALL;

  public SqlCall createCall(SqlParserPos at, List<SqlNode> operands) {
    return new SqlSpecialOperator("$" + name(), SqlKind.OTHER).createCall(at, operands);
  }

  public boolean matches(@Nullable SqlNode node) {
    return node instanceof SqlCall call
        && call.getOperator() instanceof SqlSpecialOperator operator
        && operator.getName().equals("$" + name());
  }
}
