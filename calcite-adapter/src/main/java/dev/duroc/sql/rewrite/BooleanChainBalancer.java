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
 * Regroups a long run of ANDs or ORs, such as programs write. The parser makes a tree as deep as
 * the run is long, which Calcite would walk by recursion, and again from each of its levels.
 */
final class BooleanChainBalancer {
  private static final int LONG = 32;

  private BooleanChainBalancer() {}

  /** The same condition as a shallow tree, or the call itself if it is not a long run. */
  static SqlCall balance(SqlCall call) {
    if (call.getKind() != SqlKind.AND && call.getKind() != SqlKind.OR) {
      return call;
    }
    List<SqlNode> lastFirst = new ArrayList<>();
    SqlNode rest = call;
    while (rest instanceof SqlCall link && link.getKind() == call.getKind()) {
      lastFirst.add(link.operand(1));
      rest = link.operand(0);
    }
    lastFirst.add(rest);
    return lastFirst.size() <= LONG
        ? call
        : (SqlCall) join(call.getOperator(), Lists.reverse(lastFirst));
  }

  static SqlNode join(SqlOperator operator, List<SqlNode> terms) {
    if (terms.size() == 1) {
      return terms.get(0);
    }
    int half = terms.size() / 2;
    List<SqlNode> sides =
        List.of(
            join(operator, terms.subList(0, half)),
            join(operator, terms.subList(half, terms.size())));
    return operator.createCall(SqlParserPos.sum(sides), sides);
  }
}
