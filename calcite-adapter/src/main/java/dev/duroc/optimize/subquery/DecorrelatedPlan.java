package dev.duroc.optimize.subquery;

import com.google.common.collect.Lists;
import dev.duroc.algebra.RelNodes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.Util;

/**
 * A correlated plan in the form {@code SELECT fields FROM plan WHERE conditions}. Only the fields
 * and the conditions refer to the outer row, so one join computes the result for all outer rows at
 * once.
 *
 * @param singleRow whether there is exactly one row per outer row; if the conditions match none,
 *     the fields are evaluated over nulls
 */
public record DecorrelatedPlan(
    RelNode plan, List<RexNode> fields, List<RexNode> conditions, boolean singleRow) {
  /** Wraps a plan that has no outer references. */
  static DecorrelatedPlan uncorrelated(RelNode plan) {
    return new DecorrelatedPlan(plan, RelNodes.fields(plan), List.of(), hasOneRow(plan));
  }

  private static boolean hasOneRow(RelNode plan) {
    return (plan instanceof Project project && hasOneRow(project.getInput()))
        || (plan instanceof Aggregate aggregate && aggregate.getGroupCount() == 0)
        || (plan instanceof Values values && values.getTuples().size() == 1);
  }

  RexBuilder rex() {
    return plan.getCluster().getRexBuilder();
  }

  DecorrelatedPlan withFields(List<RexNode> others) {
    return new DecorrelatedPlan(plan, others, conditions, singleRow);
  }

  /** Rewrites expressions over the fields as expressions over the plan. */
  List<RexNode> inlineFields(List<RexNode> expressions) {
    return RelNodes.substitute(expressions, fields, rex());
  }

  /**
   * Joins {@code right} to these rows.
   *
   * @param predicates join predicates over the fields of both sides
   * @param outerValues rewrites the outer references of {@code right} as expressions over this plan
   */
  public DecorrelatedPlan join(
      DecorrelatedPlan right, JoinRelType type, List<RexNode> predicates, RexShuttle outerValues) {
    DecorrelatedPlan other =
        type == JoinRelType.LEFT && !right.singleRow ? right.nullUnlessMatched() : right;
    int width = RelNodes.width(plan);
    List<RexNode> unjoined = RexUtil.shift(RelNodes.fields(other.plan), width);
    UnaryOperator<List<RexNode>> here =
        parts -> outerValues.apply(RelNodes.substitute(parts, unjoined, rex()));
    List<RexNode> all = new ArrayList<>(here.apply(other.conditions));
    all.addAll(
        RelNodes.substitute(predicates, RelNodes.concat(fields, here.apply(right.fields)), rex()));
    if (type == JoinRelType.LEFT_MARK) {
      all.replaceAll(
          predicate ->
              predicate.getType().isNullable()
                  ? rex().makeCall(SqlStdOperatorTable.IS_TRUE, predicate)
                  : predicate);
    }
    RelNode joined = RelNodes.join(plan, other.plan, type, all);
    List<RexNode> added = Util.skip(RelNodes.fields(joined), width);
    if (type.projectsRight()) {
      added = outerValues.apply(RelNodes.substitute(other.fields, added, rex()));
    }
    return new DecorrelatedPlan(joined, RelNodes.concat(fields, added), conditions, false);
  }

  /**
   * Returns these rows with computed fields guarded, so that they are null where an outer join
   * finds no match.
   */
  private DecorrelatedPlan nullUnlessMatched() {
    if (fields.stream().allMatch(RexInputRef.class::isInstance)) {
      return this;
    }
    RelNode marked =
        RelNodes.project(
            plan, RelNodes.concat(RelNodes.fields(plan), List.of(rex().makeLiteral(true))));
    List<RexNode> guarded =
        Lists.transform(
            fields,
            field ->
                field instanceof RexInputRef
                    ? field
                    : RelNodes.nullUnless(RelNodes.lastField(marked), field, rex()));
    return new DecorrelatedPlan(marked, guarded, conditions, false);
  }
}
