package dev.duroc.sqlparser.tree;

import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Builds the parts of queries that a statement implies. Most have no position. */
public final class SqlTrees {
  private static final SqlParserPos NOWHERE = SqlParserPos.ZERO;

  private SqlTrees() {}

  public static SqlSelect select(
      List<SqlNode> items, @Nullable SqlNode from, @Nullable SqlNode where) {
    return select(items, from, where, NOWHERE);
  }

  public static SqlSelect select(
      List<SqlNode> items, @Nullable SqlNode from, @Nullable SqlNode where, SqlParserPos at) {
    return new SqlSelect(
        at,
        null,
        new SqlNodeList(items, at),
        from,
        where,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null);
  }

  public static SqlNode as(SqlNode node, String name) {
    return SqlStdOperatorTable.AS.createCall(NOWHERE, node, new SqlIdentifier(name, NOWHERE));
  }

  public static SqlNode column(String table, String name) {
    return new SqlIdentifier(List.of(table, name), NOWHERE);
  }

  public static SqlNode allColumns(String table) {
    return column(table, "");
  }

  /** An inner join or, with no condition, a comma. */
  public static SqlNode join(SqlNode left, SqlNode right, @Nullable SqlNode condition) {
    return new SqlJoin(
        NOWHERE,
        left,
        bool(false),
        (condition == null ? JoinType.COMMA : JoinType.INNER).symbol(NOWHERE),
        right,
        (condition == null ? JoinConditionType.NONE : JoinConditionType.ON).symbol(NOWHERE),
        condition);
  }

  /** {@code CASE WHEN condition THEN result ELSE otherwise END} */
  public static SqlNode when(SqlNode condition, SqlNode result, SqlNode otherwise) {
    return new SqlCase(
        positionOf(condition, result),
        null,
        SqlNodeList.of(condition),
        SqlNodeList.of(result),
        otherwise);
  }

  public static SqlNode call(SqlOperator operator, SqlNode... operands) {
    return operator.createCall(positionOf(operands), operands);
  }

  public static SqlLiteral bool(boolean value) {
    return SqlLiteral.createBoolean(value, NOWHERE);
  }

  public static SqlNode number(int value) {
    return SqlLiteral.createExactNumeric(Integer.toString(value), NOWHERE);
  }

  public static SqlNode nullValue() {
    return SqlLiteral.createNull(NOWHERE);
  }

  /** The position of the first part that the user wrote. */
  private static SqlParserPos positionOf(SqlNode... parts) {
    return Stream.of(parts)
        .map(SqlNode::getParserPosition)
        .filter(position -> position.getLineNum() > 0)
        .findFirst()
        .orElse(NOWHERE);
  }
}
