package dev.duroc.translate.pig;

import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.RexTrees;
import dev.duroc.translate.pig.plan.PlanProperties;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;

/**
 * Finds the columns of tables in which a query expects NULLs, so that no script assumes that they
 * have none.
 */
final class ExpectedNulls {
  /** The columns that are empty in many rows of most tables that have them. */
  private static final Pattern OPTIONAL = Pattern.compile("middle_?name|comm|commission(_pct)?");

  private ExpectedNulls() {}

  /** The names of the columns that a node reads as if they might be NULL. */
  static List<String> in(RelNode node) {
    if (node instanceof FileScan) {
      return node.getRowType().getFieldNames().stream()
          .filter(name -> OPTIONAL.matcher(Nouns.words(name)).matches())
          .toList();
    } else if (!(node instanceof Project || node instanceof Filter) || hasTotals(node)) {
      return List.of();
    }
    return RexTrees.find(
            node,
            part ->
                part instanceof RexCall call
                    && call.getOperator().getName().matches("IS (NOT )?NULL|COALESCE"))
        .stream()
        .flatMap(test -> PlanProperties.column(((RexCall) test).getOperands().get(0)).stream())
        .map(node.getInput(0).getRowType().getFieldNames()::get)
        .toList();
  }

  /** Whether a node reads the rows of grouping sets, whose NULL keys mark the totals. */
  private static boolean hasTotals(RelNode node) {
    return node instanceof Aggregate aggregate
        ? !Aggregate.isSimple(aggregate)
        : (node instanceof Project || node instanceof Filter) && hasTotals(node.getInput(0));
  }
}
