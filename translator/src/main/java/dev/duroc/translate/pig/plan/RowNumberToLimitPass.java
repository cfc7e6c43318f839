package dev.duroc.translate.pig.plan;

import dev.duroc.algebra.RelNodes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/**
 * Replaces ROW_NUMBER with a LIMIT where the number is used only to keep the first few rows.
 *
 * <pre>{@code
 * Filter(number <= 2)
 *   PigWindow(number = ROW_NUMBER())   =>   PigWindow(limit = 2)
 * }</pre>
 */
final class RowNumberToLimitPass extends RewritePass {
  private record Limit(int rows, NodeComment comment) {}

  private final ColumnUsageAnalysis usages;
  private final Map<RelNode, Limit> limits = new HashMap<>();

  RowNumberToLimitPass(NodeComments comments, ColumnUsageAnalysis usages) {
    super(comments);
    this.usages = usages;
  }

  @Override
  RelNode rewrite(RelNode node) {
    if (node instanceof Filter filter) {
      for (RexNode predicate : RelOptUtil.conjunctions(filter.getCondition())) {
        List<RexNode> others = new ArrayList<>(RelOptUtil.conjunctions(filter.getCondition()));
        others.remove(predicate);
        if (becomesLimit(filter, predicate)) {
          return RelNodes.filter(apply(filter.getInput()), others);
        }
      }
    }
    Limit limit = limits.get(node);
    RelNode planned = withInputs(node);
    return limit == null
        ? planned
        : comments.add(
            ((PigWindow) planned).withLimit(limit.rows()),
            comments.of(node).withResults(limit.comment().quotes()));
  }

  private boolean becomesLimit(Filter filter, RexNode predicate) {
    Optional<WindowBound> bound =
        WindowBound.of(filter, predicate, usages)
            .filter(
                each ->
                    !each.isRead() && each.window().calls().get(0).kind() == SqlKind.ROW_NUMBER);
    bound.ifPresent(
        each ->
            limits.put(
                each.window(), new Limit(each.rows(), comments.ofPredicates(List.of(predicate)))));
    return bound.isPresent();
  }
}
