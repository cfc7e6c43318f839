package dev.duroc.translate.pig.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.duroc.algebra.PlanFactories;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.algebra.Subquery;
import dev.duroc.diagnostic.Span;
import dev.duroc.optimize.subquery.CorrelationContext;
import dev.duroc.optimize.subquery.DecorrelatedPlan;
import dev.duroc.optimize.subquery.SubqueryRemover;
import dev.duroc.sql.function.SourcePosition;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * A plan to which the subqueries of its reader are joined in turn. Its own columns stay in front.
 */
final class OuterQuery {
  private final RewritePass unnesting;
  private final PlanProperties properties;
  private final RelBuilder builder;

  /** Where the values that subqueries read come from: the plan before any join. */
  private final RelNode outerPlan;

  private final Map<RexNode, SubqueryRewriter> inquiries = new LinkedHashMap<>();
  private final Set<RexNode> conditional = new HashSet<>();
  private RelNode plan;

  /** The condition that the subqueries at hand are part of, if they are. */
  private NodeComment asking = NodeComment.NONE;

  OuterQuery(RelNode plan, RewritePass unnesting, PlanProperties properties) {
    this.unnesting = unnesting;
    this.properties = properties;
    this.builder = PlanFactories.newBuilder(plan.getCluster());
    this.outerPlan = plan;
    this.plan = plan;
  }

  RelNode plan() {
    return plan;
  }

  /** Expressions that read the answers to their subqueries from the plan. */
  List<RexNode> replaceIn(List<RexNode> expressions) {
    conditional.addAll(
        RexTrees.find(
            RexTrees.find(expressions, OuterQuery::mayPassOver),
            part -> Subquery.of(part) != null));
    return RexTrees.replacing(
            part ->
                Subquery.of(part) == null ? null : inquiry(part).value(conditional.contains(part)))
        .apply(expressions);
  }

  /** Keeps the rows that pass a test, by looking each up in the subquery if that is all it asks. */
  void keepWhere(RexNode test) {
    inquiries.clear();
    asking = comments().ofTests(List.of(test));
    RexNode asked = EquiJoinCondition.withoutIsTrue(test);
    boolean wanted = true;
    for (; asked.isA(SqlKind.NOT); asked = ((RexCall) asked).getOperands().get(0)) {
      wanted = !wanted;
    }
    RelNode before = plan;
    conditional.addAll(
        RexTrees.find(
            RexTrees.find(List.of(test), OuterQuery::mayPassOver),
            part -> Subquery.of(part) != null));
    Subquery subquery = Subquery.of(asked);
    RexNode rest =
        subquery == null || subquery.form() == Subquery.Form.SCALAR
            ? holds(test, true)
            : inquiry(asked).keep(wanted);
    if (rest.isAlwaysTrue()) {
      return;
    }
    if (plan != before
        && plan instanceof Join join
        && join.getJoinType() == JoinRelType.LEFT
        && !(join.getRight() instanceof ScalarRelation)
        && PlanProperties.rejectsNull(
            rest, ImmutableBitSet.range(RelNodes.width(join.getLeft()), RelNodes.width(join)))) {
      plan =
          comments()
              .copy(
                  join,
                  RelNodes.join(
                      join.getLeft(),
                      join.getRight(),
                      JoinRelType.INNER,
                      List.of(join.getCondition())));
      rest = RelNodes.over(List.of(rest), RelNodes.fields(plan), builder.getRexBuilder()).get(0);
    }
    Span written = SourcePosition.of(test);
    plan =
        RelNodes.filter(
            plan,
            Lists.transform(
                RelOptUtil.conjunctions(rest),
                part -> NodeComments.at(written, part, builder.getRexBuilder())));
    List<String> reasons =
        inquiries.values().stream()
            .flatMap(subqueryRewriter -> subqueryRewriter.reasons().stream())
            .distinct()
            .toList();
    reasons.forEach(reason -> comments().add(plan, NodeComment.saying(reason)));
  }

  /**
   * Joins rows to the plan, and gives the fields that this adds.
   *
   * @param tests expressions over {@code left} and then the fields of the rows
   */
  List<RexNode> join(
      DecorrelatedPlan rows,
      JoinRelType how,
      List<RexNode> left,
      List<RexNode> tests,
      CorrelationContext outer,
      NodeComment comment) {
    DecorrelatedPlan joined =
        new DecorrelatedPlan(plan, left, List.of(), false)
            .join(rows, how, tests, outer.inOuterPlan());
    plan =
        comments()
            .add(
                joined.plan(),
                how == JoinRelType.SEMI || how == JoinRelType.ANTI ? asking.and(comment) : comment);
    return Util.skip(joined.fields(), left.size());
  }

  NodeComments comments() {
    return unnesting.comments;
  }

  PlanProperties properties() {
    return properties;
  }

  RelNode outerPlan() {
    return outerPlan;
  }

  /** A condition that is true just where {@code test} has this truth, and else false or unknown. */
  private RexNode holds(RexNode test, boolean truth) {
    if (test instanceof RexCall call && SubqueryRemover.hasSubquery(test)) {
      Subquery subquery = Subquery.of(test);
      if (subquery != null && subquery.form() != Subquery.Form.SCALAR) {
        return truth ? inquiry(test).confirmed() : inquiry(test).refuted();
      } else if (call.isA(SqlKind.NOT)) {
        return holds(call.getOperands().get(0), !truth);
      } else if (call.isA(EnumSet.of(SqlKind.AND, SqlKind.OR))) {
        List<RexNode> parts = call.getOperands().stream().map(part -> holds(part, truth)).toList();
        return call.isA(SqlKind.AND) == truth ? builder.and(parts) : builder.or(parts);
      }
    }
    RexNode value = replaceIn(List.of(test)).get(0);
    return truth ? value : builder.not(value);
  }

  private SubqueryRewriter inquiry(RexNode part) {
    SubqueryRewriter subqueryRewriter = inquiries.get(part);
    if (subqueryRewriter == null) {
      RexCall call = (RexCall) part;
      Subquery subquery = requireNonNull(Subquery.of(call));
      List<RexNode> compared = replaceIn(subquery.compared(call));
      subqueryRewriter =
          new SubqueryRewriter(call, compared, unnesting.apply(subquery.plan()), this);
      inquiries.put(part, subqueryRewriter);
    }
    return subqueryRewriter;
  }

  private static boolean mayPassOver(RexNode part) {
    return part.isA(EnumSet.of(SqlKind.CASE, SqlKind.OR));
  }
}
