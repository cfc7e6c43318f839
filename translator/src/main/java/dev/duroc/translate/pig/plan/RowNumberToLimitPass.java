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
 * The last pass: where a row's number serves only to keep the first few, a LIMIT does that.
 *
 * <pre>{@code
 * Filter(number <= 2)
 *   Windowing(number = ROW_NUMBER())   =>   Windowing(limit = 2)
 * }</pre>
 */
final class RowNumberToLimitPass extends RewritePass {
  private record Limit(int rows, NodeComment comment) {}

  private final ColumnUsageAnalysis columnUsageAnalysis;
  private final Map<RelNode, Limit> limits = new HashMap<>();

  RowNumberToLimitPass(NodeComments comments, ColumnUsageAnalysis columnUsageAnalysis) {
    super(comments);
    this.columnUsageAnalysis = columnUsageAnalysis;
  }

  @Override
  RelNode rewrite(RelNode node) {
    if (node instanceof Filter filter) {
      for (RexNode test : RelOptUtil.conjunctions(filter.getCondition())) {
        List<RexNode> others = new ArrayList<>(RelOptUtil.conjunctions(filter.getCondition()));
        others.remove(test);
        if (becomesLimit(filter, test, others)) {
          return RelNodes.filter(apply(filter.getInput()), others);
        }
      }
    }
    Limit limit = limits.get(node);
    RelNode planned = withInputs(node);
    return limit == null
        ? planned
        : comments.add(
            ((PigWindow) planned).keeping(limit.rows()),
            comments.of(node).resultingIn(limit.comment().quotes()));
  }

  private boolean becomesLimit(Filter filter, RexNode test, List<RexNode> others) {
    RexBuilder rex = filter.getCluster().getRexBuilder();
    List<RexNode> needed =
        RelNodes.concat(
            others,
            Lists.transform(
                columnUsageAnalysis.of(filter).used().asList(), RelNodes.fields(filter)::get));
    List<RexNode> all = RelNodes.concat(List.of(test), needed);
    RelNode below = filter.getInput();
    for (;
        below instanceof Project project && columnUsageAnalysis.readers(below) == 1;
        below = project.getInput()) {
      all = RelNodes.over(all, project.getProjects(), rex);
    }
    int number = RelNodes.width(below) - 1;
    if (!(below instanceof PigWindow window)
        || columnUsageAnalysis.readers(below) != 1
        || window.calls().size() != 1
        || window.calls().get(0).kind() != SqlKind.ROW_NUMBER
        || RelOptUtil.InputFinder.bits(Util.skip(all), null).get(number)) {
      return false;
    }
    int rows = rowsKept(EquiJoinCondition.withoutIsTrue(all.get(0)), number);
    if (rows > 0) {
      limits.put(window, new Limit(rows, comments.ofTests(List.of(test))));
    }
    return rows > 0;
  }

  /** How many rows pass a test of their number, or 0 if it is not that kind of test. */
  private static int rowsKept(RexNode test, int number) {
    if (!(test instanceof RexCall call)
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
