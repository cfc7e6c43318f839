package dev.duroc.sqlparser;

import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Joins operands with an associative operator. Generated SQL has chains of thousands, which Calcite
 * would walk recursively, and again from each level, so a long chain becomes a balanced tree.
 */
public final class BalancedTrees {
  private static final int MAX_CHAIN_LENGTH = 32;

  private BalancedTrees() {}

  public static SqlNode join(SqlOperator operator, List<SqlNode> operands) {
    if (operands.size() == 1) {
      return operands.get(0);
    }
    int split = operands.size() <= MAX_CHAIN_LENGTH ? operands.size() - 1 : operands.size() / 2;
    List<SqlNode> sides =
        List.of(
            join(operator, operands.subList(0, split)),
            join(operator, operands.subList(split, operands.size())));
    return operator.createCall(SqlParserPos.sum(sides), sides);
  }
}
