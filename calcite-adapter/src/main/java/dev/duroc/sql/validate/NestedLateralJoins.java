package dev.duroc.sql.validate;

import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Lets a LATERAL item read the tables before its own join, as in {@code a JOIN (b JOIN LATERAL …)}.
 * Calcite shows them only to a right side that is LATERAL as a whole, so the nested join is marked
 * as such while its scopes are built.
 */
final class NestedLateralJoins {
  private NestedLateralJoins() {}

  static void mark(SqlJoin join) {
    if (join.getRight() instanceof SqlJoin right
        && join.getJoinType() != JoinType.RIGHT
        && join.getJoinType() != JoinType.FULL
        && hasLateral(right)) {
      join.setRight(SqlStdOperatorTable.LATERAL.createCall(right.getParserPosition(), right));
    }
  }

  static void unmark(SqlJoin join) {
    if (join.getRight() instanceof SqlCall lateral
        && lateral.getKind() == SqlKind.LATERAL
        && lateral.operand(0) instanceof SqlJoin right) {
      join.setRight(right);
    }
  }

  private static boolean hasLateral(SqlNode from) {
    if (from instanceof SqlJoin join) {
      return hasLateral(join.getLeft()) || hasLateral(join.getRight());
    }
    SqlKind kind = SqlUtil.stripAs(from).getKind();
    return kind == SqlKind.LATERAL || kind == SqlKind.UNNEST;
  }
}
