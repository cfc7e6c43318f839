package dev.duroc.sql;

import dev.duroc.diagnostic.Span;
import dev.duroc.sqlparser.SyntaxLimits;
import java.util.IdentityHashMap;
import org.apache.calcite.rel.RelNode;

/**
 * Limits the size of a plan as a tree. The references to a WITH query share its plan, but Calcite
 * walks it once for each, which takes exponential time if each query reads the last one twice.
 */
final class OperatorCounter {
  private final IdentityHashMap<RelNode, Long> counts = new IdentityHashMap<>();

  void check(RelNode plan, Span where) {
    if (count(plan) > SyntaxLimits.MAX_OPERATORS) {
      throw SyntaxLimits.tooMany(
          "operators",
          SyntaxLimits.MAX_OPERATORS,
          where,
          "a WITH query counts at each reference, so store one that is read often in a temporary table");
    }
  }

  private long count(RelNode node) {
    Long count = counts.get(node);
    if (count == null) {
      long below = node.getInputs().stream().mapToLong(this::count).sum();
      count = Math.min(1 + below, SyntaxLimits.MAX_OPERATORS + 1L);
      counts.put(node, count);
    }
    return count;
  }
}
