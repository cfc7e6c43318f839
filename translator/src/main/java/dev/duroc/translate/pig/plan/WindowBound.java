package dev.duroc.translate.pig.plan;

import com.google.common.collect.Lists;
import dev.duroc.algebra.RelNodes;
import dev.duroc.sql.function.cast.SqlCasts;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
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
 * A predicate that keeps the rows up to some rank or row number, where nothing else reads the other
 * rows.
 *
 * @param window computes that number, and nothing else
 * @param rows the greatest number that is kept
 * @param isRead whether the number is read apart from this predicate
 */
record WindowBound(PigWindow window, int rows, boolean isRead) {
  /** Finds the bound that one conjunct of a filter sets. */
  static Optional<WindowBound> of(Filter filter, RexNode predicate, ColumnUsageAnalysis usages) {
    RexBuilder rex = filter.getCluster().getRexBuilder();
    List<RexNode> all = new ArrayList<>(RelOptUtil.conjunctions(filter.getCondition()));
    all.remove(predicate);
    all.add(0, predicate);
    all.addAll(Lists.transform(usages.of(filter).used().asList(), RelNodes.fields(filter)::get));
    RelNode below = filter.getInput();
    for (;
        below instanceof Project project && usages.consumers(below) == 1;
        below = project.getInput()) {
      all = RelNodes.substitute(all, project.getProjects(), rex);
    }
    int number = RelNodes.width(below) - 1;
    int rows = rowsKept(EquiJoinCondition.withoutIsTrue(all.get(0)), number);
    return below instanceof PigWindow window
            && usages.consumers(below) == 1
            && window.calls().size() == 1
            && rows > 0
            && EnumSet.of(SqlKind.ROW_NUMBER, SqlKind.RANK, SqlKind.DENSE_RANK)
                .contains(window.calls().get(0).kind())
        ? Optional.of(
            new WindowBound(
                window, rows, RelOptUtil.InputFinder.bits(Util.skip(all), null).get(number)))
        : Optional.empty();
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
