package dev.duroc.translate.pig.plan;

import com.google.common.collect.Lists;
import dev.duroc.algebra.RelNodes;
import dev.duroc.sql.function.cast.SqlCasts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.Util;

/**
 * The last pass: replaces ROW_NUMBER with a LIMIT where the number is used only to keep the first
 * few rows.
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
        if (becomesLimit(filter, predicate, others)) {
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

  private boolean becomesLimit(Filter filter, RexNode predicate, List<RexNode> others) {
    RexBuilder rex = filter.getCluster().getRexBuilder();
    List<RexNode> needed =
        RelNodes.concat(
            others,
            Lists.transform(usages.of(filter).used().asList(), RelNodes.fields(filter)::get));
    List<RexNode> all = RelNodes.concat(List.of(predicate), needed);
    RelNode below = filter.getInput();
    for (;
        below instanceof Project project && usages.consumers(below) == 1;
        below = project.getInput()) {
      all = RelNodes.substitute(all, project.getProjects(), rex);
    }
    int number = RelNodes.width(below) - 1;
    if (!(below instanceof PigWindow window)
        || usages.consumers(below) != 1
        || window.calls().size() != 1
        || window.calls().get(0).kind() != SqlKind.ROW_NUMBER
        || RelOptUtil.InputFinder.bits(Util.skip(all), null).get(number)) {
      return false;
    }
    int rows = rowsKept(EquiJoinCondition.withoutIsTrue(all.get(0)), number);
    if (rows > 0) {
      limits.put(window, new Limit(rows, comments.ofPredicates(List.of(predicate))));
    }
    return rows > 0;
  }

  /**
   * The number of rows that a predicate on the row number keeps, or 0 if the predicate is not such
   * a limit.
   */
  private static int rowsKept(RexNode predicate, int number) {
    if (!(predicate instanceof RexCall call)
        || call.operandCount() != 2
        || !PlanProperties.column(call.getOperands().get(0)).equals(Optional.of(number))
        || !(SqlCasts.constant(call.getOperands().get(1)) instanceof Number bound)
        || bound.doubleValue() != bound.intValue()) {
      return 0;
    }
    return switch (call.getKind()) {
      case LESS_THAN_OR_EQUAL -> bound.intValue();
      case LESS_THAN -> Math.max(1, bound.intValue()) - 1;
      case EQUALS -> bound.intValue() == 1 ? 1 : 0;
      default -> 0;
    };
  }
}
