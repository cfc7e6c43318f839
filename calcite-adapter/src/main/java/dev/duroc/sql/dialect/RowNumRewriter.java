package dev.duroc.sql.dialect;

import dev.duroc.algebra.PlanFactories;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.sql.function.InternalOperators;
import dev.duroc.sql.function.SourcePosition;
import dev.duroc.sql.function.cast.SqlCasts;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;

/**
 * Rewrites Oracle's ROWNUM, which numbers rows as they pass WHERE. A condition on it is therefore a
 * limit: once a row fails it, so does every later one.
 */
final class RowNumRewriter {
  private RowNumRewriter() {}

  static RelNode rewrite(RelNode node) {
    if (RexTrees.find(node, RowNumRewriter::isRowNum).isEmpty()) {
      return node;
    } else if (node instanceof Filter filter) {
      return limit(filter);
    } else if (!(node instanceof Project)) {
      throw Diagnostic.unsupported("ROWNUM in a join's condition").toException();
    }
    RelBuilder builder = PlanFactories.newBuilder(node.getCluster()).push(node.getInput(0));
    RexNode number =
        builder
            .aggregateCall(SqlStdOperatorTable.ROW_NUMBER)
            .over()
            .orderBy(builder.literal(true))
            .rowsUnbounded()
            .toRex();
    return node.accept(RexTrees.replacing(part -> isRowNum(part) ? number : null));
  }

  private static RelNode limit(Filter filter) {
    List<RexNode> others = new ArrayList<>();
    long count = Long.MAX_VALUE;
    for (RexNode condition : RelOptUtil.conjunctions(filter.getCondition())) {
      if (RexTrees.contains(condition, RowNumRewriter::isRowNum)) {
        count = Math.min(count, rowsPassing(condition));
      } else {
        others.add(condition);
      }
    }
    RelNode rows = RelNodes.filter(filter.getInput(), others);
    return count > Integer.MAX_VALUE ? rows : RelNodes.limit((int) Math.max(0, count), rows);
  }

  private static long rowsPassing(RexNode condition) {
    if (condition instanceof RexCall call && call.isA(SqlKind.BINARY_COMPARISON)) {
      int side = isRowNum(RexUtil.removeCast(call.getOperands().get(0))) ? 0 : 1;
      if (isRowNum(RexUtil.removeCast(call.getOperands().get(side)))
          && SqlCasts.constant(call.getOperands().get(1 - side)) instanceof Number number
          && number.longValue() == number.doubleValue()) {
        long bound = number.longValue();
        return switch (side == 0 ? call.getKind() : call.getKind().reverse()) {
          case LESS_THAN_OR_EQUAL -> bound;
          case LESS_THAN -> bound - 1;
          case GREATER_THAN_OR_EQUAL -> bound <= 1 ? Long.MAX_VALUE : 0;
          case GREATER_THAN -> bound < 1 ? Long.MAX_VALUE : 0;
          case EQUALS, IS_NOT_DISTINCT_FROM -> bound == 1 ? 1 : 0;
          default -> bound < 1 ? Long.MAX_VALUE : bound - 1;
        };
      }
    }
    throw Diagnostic.unsupported("a condition on ROWNUM other than a comparison with an integer")
        .at(SourcePosition.of(condition))
        .fix("select `ROWNUM AS n` in a subquery, and test `n`")
        .toException();
  }

  private static boolean isRowNum(RexNode node) {
    return node instanceof RexCall call && call.getOperator().equals(InternalOperators.ROWNUM);
  }
}
