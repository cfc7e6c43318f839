package dev.duroc.sql;

import dev.duroc.sqlparser.SyntaxLimits;
import dev.duroc.sqlparser.tree.ParsedSql;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.jspecify.annotations.Nullable;

/**
 * Limits the size that a query has once it is converted. CASE, BETWEEN, IN and the like repeat an
 * operand, so nesting them makes a short text exponentially large, and Calcite visits every copy.
 */
final class TermCounter {
  private final ParsedSql parsed;
  private final IdentityHashMap<SqlNode, Long> counts = new IdentityHashMap<>();

  private TermCounter(ParsedSql parsed) {
    this.parsed = parsed;
  }

  /** Checks a desugared query, visiting each shared operand once. */
  static void check(SqlNode query, ParsedSql parsed) {
    new TermCounter(parsed).count(query);
  }

  private long count(@Nullable SqlNode node) {
    if (!(node instanceof SqlCall || node instanceof SqlNodeList)) {
      return node == null ? 0 : 1;
    }
    Long known = counts.get(node);
    if (known != null) {
      return known;
    }
    long terms = 0;
    if (node instanceof SqlCall call) {
      terms++;
      List<SqlNode> operands = call.getOperandList();
      for (int i = 0; i < operands.size(); i++) {
        terms += copies(call, i) * count(operands.get(i));
      }
    } else {
      for (SqlNode item : (SqlNodeList) node) {
        terms += count(item);
      }
    }
    if (terms > SyntaxLimits.MAX_TERMS) {
      throw SyntaxLimits.tooMany(
          "terms",
          SyntaxLimits.MAX_TERMS,
          parsed.span(node),
          "CASE, BETWEEN and IN repeat the value that they test, so name it in a subquery;"
              + " put a long list in a table");
    }
    counts.put(node, terms);
    return terms;
  }

  /** The number of times that Calcite's conversion of a call repeats an operand. */
  private static int copies(SqlCall call, int operand) {
    if (call.getOperator() instanceof SqlBetweenOperator between) {
      return (operand == 0 ? 2 : 1) * (between.flag == SqlBetweenOperator.Flag.SYMMETRIC ? 2 : 1);
    }
    return switch (call.getKind()) {
      case IS_DISTINCT_FROM, IS_NOT_DISTINCT_FROM -> 2;
      case IN, NOT_IN, SOME, ALL ->
          operand == 0 && call.operand(1) instanceof SqlNodeList values ? values.size() : 1;
      default -> 1;
    };
  }
}
