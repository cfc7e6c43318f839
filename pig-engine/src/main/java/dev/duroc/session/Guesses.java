package dev.duroc.session;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileScan;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a query's first rows back while it rests on a guess about a table. If the guess fails by
 * then, nobody has seen a row, and the query can be planned again.
 */
final class Guesses {
  private static final int ROWS_KEPT_BACK = 1000;

  private Guesses() {}

  static Iterator<@Nullable Object[]> readAhead(RelNode plan, Iterator<@Nullable Object[]> rows) {
    if (!restsOnGuess(plan, Sets.newIdentityHashSet())) {
      return rows;
    }
    return Iterators.concat(
        Lists.newArrayList(Iterators.limit(rows, ROWS_KEPT_BACK)).iterator(), rows);
  }

  private static boolean restsOnGuess(RelNode node, Set<RelNode> seen) {
    if (node instanceof FileScan scan) {
      return scan.format() instanceof FileFormat.OfTable table && table.findings().provisional();
    } else if (!seen.add(node)) {
      return false;
    }
    List<RelNode> inputs = new ArrayList<>(node.getInputs());
    node.accept(
        new RexShuttle() {
          @Override
          public RexNode visitSubQuery(RexSubQuery subQuery) {
            inputs.add(subQuery.rel);
            return super.visitSubQuery(subQuery);
          }
        });
    return inputs.stream().anyMatch(input -> restsOnGuess(input, seen));
  }
}
