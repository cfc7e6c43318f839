package dev.duroc.translate.pig.plan;

import dev.duroc.algebra.PlanWalker;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Replaces a rank within partitions by their MAX or MIN, where it is used only to keep the rows
 * that come first.
 *
 * <pre>{@code
 * Filter(place = 1)                              Filter(pay = max_pay)
 *   PigWindow(place = RANK() BY pay DESC)   =>     PigWindow(max_pay = MAX(pay))
 * }</pre>
 */
final class TopRankPass extends RewritePass {
  private final ColumnUsageAnalysis usages;
  private final PlanProperties properties;
  private final Map<RelNode, NodeComment> filtered = new HashMap<>();

  TopRankPass(NodeComments comments, PlanProperties properties, ColumnUsageAnalysis usages) {
    super(comments);
    this.properties = properties;
    this.usages = usages;
  }

  @Override
  RelNode rewrite(RelNode node) {
    if (node instanceof Filter filter) {
      for (RexNode predicate : RelOptUtil.conjunctions(filter.getCondition())) {
        Optional<PigWindow> window =
            WindowBound.of(filter, predicate, usages)
                .filter(bound -> bound.rows() == 1)
                .map(WindowBound::window)
                .filter(this::hasExtreme);
        if (window.isPresent()) {
          filtered.put(window.get(), comments.ofPredicates(List.of(predicate)));
          List<RexNode> others = new ArrayList<>(RelOptUtil.conjunctions(filter.getCondition()));
          others.remove(predicate);
          return RelNodes.filter(apply(filter.getInput()), others);
        }
      }
    }
    NodeComment condition = filtered.get(node);
    return condition == null ? withInputs(node) : firstRows((PigWindow) node, condition);
  }

  /**
   * Whether the rows of rank 1 are those with an extreme of one column. MAX and MIN skip the NULLs
   * that would come first.
   */
  private boolean hasExtreme(PigWindow window) {
    List<RelFieldCollation> order = window.window().order();
    if (window.calls().get(0).kind() == SqlKind.ROW_NUMBER
        || window.window().partition().isEmpty()
        || order.size() != 1) {
      return false;
    }
    RelDataType type = RelNodes.fields(window).get(order.get(0).getFieldIndex()).getType();
    return (SqlTypeUtil.isNumeric(type)
            || SqlTypeUtil.isCharacter(type)
            || SqlTypeUtil.isDatetime(type))
        && (order.get(0).nullDirection == RelFieldCollation.NullDirection.LAST
            || !mayHaveNullKey(window));
  }

  private boolean mayHaveNullKey(PigWindow window) {
    int key = window.window().order().get(0).getFieldIndex();
    RelNode input = window.getInput();
    boolean computed = properties.sourceColumnType(input, key).isEmpty();
    return !properties.neverNull(input, key)
        && ((computed && makesNulls(input)) || properties.needsNullGuard(input, key));
  }

  private static boolean makesNulls(RelNode plan) {
    return PlanWalker.nodes(plan).stream()
        .anyMatch(
            node ->
                node instanceof PigWindow
                    || (node instanceof Join join && join.getJoinType().isOuterJoin())
                    || !RexTrees.find(
                            node,
                            part ->
                                part.isA(SqlKind.NULLIF)
                                    || (part instanceof RexCall call
                                        && call.getOperands().stream()
                                            .anyMatch(
                                                operand -> RexUtil.isNullLiteral(operand, true))))
                        .isEmpty());
  }

  private RelNode firstRows(PigWindow window, NodeComment condition) {
    RelNode input = apply(window.getInput());
    RelFieldCollation order = window.window().order().get(0);
    RexNode key = RelNodes.fields(input).get(order.getFieldIndex());
    SqlAggFunction function =
        order.direction.isDescending() ? SqlStdOperatorTable.MAX : SqlStdOperatorTable.MIN;
    AggregateCall call =
        AggregateCall.create(
            function,
            false,
            false,
            false,
            List.of(),
            List.of(order.getFieldIndex()),
            -1,
            null,
            RelCollations.EMPTY,
            key.getType(),
            null);
    RelNode extremes =
        comments.copy(
            window,
            new PigWindow(
                input,
                new PigWindow.Window(window.window().partition(), List.of(), OptionalInt.empty()),
                List.of(new PigWindow.Call(call, PigWindow.UNBOUNDED, PigWindow.UNBOUNDED))));
    RexBuilder rex = input.getCluster().getRexBuilder();
    RexNode extreme = RelNodes.lastField(extremes);
    RexNode isFirst = rex.makeCall(SqlStdOperatorTable.EQUALS, key, extreme);
    boolean nullable = mayHaveNullKey(window);
    RelNode first =
        comments.add(
            RelNodes.filter(
                extremes,
                List.of(
                    nullable
                        ? rex.makeCall(
                            SqlStdOperatorTable.OR,
                            isFirst,
                            rex.makeCall(SqlStdOperatorTable.IS_NULL, extreme))
                        : isFirst)),
            condition
                .and(
                    "Rank 1 goes to the rows with their group's "
                        + (order.direction.isDescending() ? "greatest" : "least")
                        + " value"
                        + (nullable ? ", or to all of a group that has only NULLs." : "."))
                .named("top_ranked"));
    return RelNodes.project(
        first,
        RelNodes.concat(
            RelNodes.fields(input),
            List.of(rex.makeLiteral(1, RelNodes.lastField(window).getType()))));
  }
}
