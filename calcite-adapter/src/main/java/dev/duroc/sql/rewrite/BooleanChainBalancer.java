package dev.duroc.sql.rewrite;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Rebalances a long chain of ANDs or ORs, as found in generated SQL. The parser builds a tree as
 * deep as the chain is long, which Calcite would walk recursively, and again from each level.
 */
final class BooleanChainBalancer {
  private static final int MAX_CHAIN_LENGTH = 32;

  private BooleanChainBalancer() {}

  /** The same condition as a balanced tree, or the call itself if it is not a long chain. */
  static SqlCall balance(SqlCall call) {
    if (call.getKind() != SqlKind.AND && call.getKind() != SqlKind.OR) {
      return call;
    }
    List<SqlNode> reversed = new ArrayList<>();
    SqlNode rest = call;
    while (rest instanceof SqlCall link && link.getKind() == call.getKind()) {
      reversed.add(link.operand(1));
      rest = link.operand(0);
    }
    reversed.add(rest);
    return reversed.size() <= MAX_CHAIN_LENGTH
        ? call
        : (SqlCall) join(call.getOperator(), Lists.reverse(reversed));
  }

  static SqlNode join(SqlOperator operator, List<SqlNode> operands) {
    if (operands.size() == 1) {
      return operands.get(0);
    }
    int half = operands.size() / 2;
    List<SqlNode> sides =
        List.of(
            join(operator, operands.subList(0, half)),
            join(operator, operands.subList(half, operands.size())));
    return operator.createCall(SqlParserPos.sum(sides), sides);
  }
}
