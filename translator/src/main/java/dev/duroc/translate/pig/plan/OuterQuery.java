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
import dev.duroc.translate.pig.expression.NullAnalysis;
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
 * The input of a node that has subqueries, to which those subqueries are joined one by one. The
 * input's own columns stay first.
 */
final class OuterQuery {
  private final RewritePass pass;
  private final PlanProperties properties;
  private final RelBuilder builder;

  /** The plan before any join, which supplies the subqueries' correlated values. */
  private final RelNode outerPlan;

  private final Map<RexNode, SubqueryRewriter> rewriters = new LinkedHashMap<>();
  private final Set<RexNode> conditional = new HashSet<>();

  /** The values of conditional subqueries that may have several rows, each with its row count. */
  private final Map<RexNode, RexNode> unchecked = new LinkedHashMap<>();

  private RelNode plan;

  /** The comment for the predicate that contains the current subqueries, if there is one. */
  private NodeComment predicateComment = NodeComment.NONE;

  OuterQuery(RelNode plan, RewritePass pass, PlanProperties properties) {
    this.pass = pass;
    this.properties = properties;
    this.builder = PlanFactories.newBuilder(plan.getCluster());
    this.outerPlan = plan;
    this.plan = plan;
  }

  RelNode plan() {
    return plan;
  }

  /** Replaces each subquery in the expressions with its result, read from the plan. */
  List<RexNode> replaceIn(List<RexNode> expressions) {
    conditional.addAll(
        RexTrees.find(
            RexTrees.find(expressions, OuterQuery::mayShortCircuit),
            part -> Subquery.of(part) != null));
    return RexTrees.replacing(
            part ->
                Subquery.of(part) == null
                    ? null
                    : rewriterFor(part).value(conditional.contains(part)))
        .apply(expressions);
  }

  /**
   * Filters the plan by a predicate. If the predicate is only a subquery, possibly negated, uses a
   * semi or anti join.
   */
  void filter(RexNode predicate) {
    rewriters.clear();
    predicateComment = comments().ofPredicates(List.of(predicate));
    RexNode core = EquiJoinCondition.withoutIsTrue(predicate);
    boolean positive = true;
    for (; core.isA(SqlKind.NOT); core = ((RexCall) core).getOperands().get(0)) {
      positive = !positive;
    }
    RelNode before = plan;
    conditional.addAll(
        RexTrees.find(
            RexTrees.find(List.of(predicate), OuterQuery::mayShortCircuit),
            part -> Subquery.of(part) != null));
    Subquery subquery = Subquery.of(core);
    RexNode rest =
        subquery == null || subquery.form() == Subquery.Form.SCALAR
            ? evaluatesTo(predicate, true)
            : rewriterFor(core).filter(positive);
    checkSingleRows(List.of(rest));
    if (rest.isAlwaysTrue()) {
      return;
    }
    if (plan != before
        && plan instanceof Join join
        && join.getJoinType() == JoinRelType.LEFT
        && !(join.getRight() instanceof ScalarRelation)
        && NullAnalysis.rejectsNull(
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
      rest =
          RelNodes.substitute(List.of(rest), RelNodes.fields(plan), builder.getRexBuilder()).get(0);
    }
    Span position = SourcePosition.of(predicate);
    plan =
        RelNodes.filter(
            plan,
            Lists.transform(
                RelOptUtil.conjunctions(rest),
                part -> NodeComments.at(position, part, builder.getRexBuilder())));
    List<String> reasons =
        rewriters.values().stream()
            .flatMap(rewriter -> rewriter.explanations().stream())
            .distinct()
            .toList();
    reasons.forEach(reason -> comments().add(plan, NodeComment.of(reason)));
  }

  /**
   * Joins rows to the plan, and returns the added fields.
   *
   * @param predicates the join predicates, over {@code left} followed by the fields of {@code rows}
   */
  List<RexNode> join(
      DecorrelatedPlan rows,
      JoinRelType joinType,
      List<RexNode> left,
      List<RexNode> predicates,
      CorrelationContext outer,
      NodeComment comment) {
    DecorrelatedPlan joined =
        new DecorrelatedPlan(plan, left, List.of(), false)
            .join(rows, joinType, predicates, outer.inOuterPlan());
    plan =
        comments()
            .add(
                joined.plan(),
                joinType == JoinRelType.SEMI || joinType == JoinRelType.ANTI
                    ? predicateComment.and(comment)
                    : comment);
    return Util.skip(joined.fields(), left.size());
  }

  /**
   * Makes the script stop if a subquery has several rows. A conditional one is checked by {@link
   * #checkSingleRows}, where its value is used.
   */
  void requireSingleRow(RexNode value, RexNode count, boolean isConditional) {
    if (isConditional) {
      unchecked.put(value, count);
    } else {
      plan = SingleRowAssertion.of(plan, count, builder.literal(true));
    }
  }

  /** Checks each conditional subquery in the rows for which some expressions evaluate it. */
  void checkSingleRows(List<RexNode> expressions) {
    unchecked.forEach(
        (value, count) ->
            plan =
                SingleRowAssertion.of(
                    plan,
                    count,
                    builder.or(
                        Lists.transform(
                            expressions,
                            each -> SingleRowAssertion.evaluates(each, value, builder)))));
    unchecked.clear();
  }

  NodeComments comments() {
    return pass.comments;
  }

  PlanProperties properties() {
    return properties;
  }

  RelNode outerPlan() {
    return outerPlan;
  }

  /**
   * A condition that is true exactly when {@code predicate} equals {@code truthValue}, and
   * otherwise false or unknown.
   */
  private RexNode evaluatesTo(RexNode predicate, boolean truthValue) {
    if (predicate instanceof RexCall call && SubqueryRemover.hasSubquery(predicate)) {
      Subquery subquery = Subquery.of(predicate);
      if (subquery != null && subquery.form() != Subquery.Form.SCALAR) {
        return truthValue ? rewriterFor(predicate).isTrue() : rewriterFor(predicate).isFalse();
      } else if (call.isA(SqlKind.NOT)) {
        return evaluatesTo(call.getOperands().get(0), !truthValue);
      } else if (call.isA(EnumSet.of(SqlKind.AND, SqlKind.OR))) {
        List<RexNode> parts =
            call.getOperands().stream().map(part -> evaluatesTo(part, truthValue)).toList();
        return call.isA(SqlKind.AND) == truthValue ? builder.and(parts) : builder.or(parts);
      }
    }
    RexNode value = replaceIn(List.of(predicate)).get(0);
    return truthValue ? value : builder.not(value);
  }

  private SubqueryRewriter rewriterFor(RexNode part) {
    SubqueryRewriter rewriter = rewriters.get(part);
    if (rewriter == null) {
      RexCall call = (RexCall) part;
      Subquery subquery = requireNonNull(Subquery.of(call));
      List<RexNode> compared = replaceIn(subquery.compared(call));
      rewriter = new SubqueryRewriter(call, compared, pass.apply(subquery.plan()), this);
      rewriters.put(part, rewriter);
    }
    return rewriter;
  }

  private static boolean mayShortCircuit(RexNode part) {
    return part.isA(EnumSet.of(SqlKind.CASE, SqlKind.COALESCE, SqlKind.OR));
  }
}
