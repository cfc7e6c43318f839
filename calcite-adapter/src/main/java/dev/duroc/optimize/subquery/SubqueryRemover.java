package dev.duroc.optimize.subquery;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.algebra.Subquery;
import dev.duroc.diagnostic.Diagnostic;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalCorrelate;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * Rewrites a node so that its subqueries are {@linkplain SubqueryJoinBuilder joined} to its input.
 */
public final class SubqueryRemover {
  private SubqueryRemover() {}

  public static RelNode remove(RelNode node, UnaryOperator<RelNode> normalizer) {
    if (node instanceof Filter filter) {
      return RelNodes.conform(
          filter(filter.getInput(), filter.getCondition(), normalizer), node.getRowType());
    } else if (node instanceof Project project) {
      VolatileSubqueries volatiles = new VolatileSubqueries(project.getInput());
      List<RexNode> expressions =
          volatiles.rewrite(
              ConditionalSubqueries.guard(
                  project.getProjects(), node.getCluster().getRexBuilder()));
      SubqueryJoinBuilder joins = new SubqueryJoinBuilder(volatiles.input(), normalizer);
      List<RexNode> fields = joins.replaceIn(expressions);
      return RelNodes.project(joins.plan(), fields, node.getRowType());
    }
    Join join = (Join) node;
    if (join.getJoinType() == JoinRelType.INNER) {
      RelNode product =
          RelNodes.join(join.getLeft(), join.getRight(), JoinRelType.INNER, List.of());
      return RelNodes.conform(filter(product, join.getCondition(), normalizer), node.getRowType());
    }
    return outerJoin(join, normalizer);
  }

  /** The distinct subexpressions anywhere in a plan that satisfy a predicate. */
  static List<RexNode> findInPlan(RelNode plan, Predicate<RexNode> predicate) {
    return Streams.stream(Traverser.forGraph(RelNode::getInputs).depthFirstPreOrder(plan))
        .flatMap(node -> RexTrees.find(node, predicate).stream())
        .distinct()
        .toList();
  }

  public static boolean hasSubquery(RexNode expression) {
    return RexTrees.contains(expression, part -> Subquery.of(part) != null);
  }

  /** Applies the conjuncts without subqueries first, so that the others see fewer rows. */
  private static RelNode filter(
      RelNode input, RexNode condition, UnaryOperator<RelNode> normalizer) {
    Map<Boolean, List<RexNode>> conjuncts =
        RelOptUtil.conjunctions(condition).stream()
            .collect(Collectors.partitioningBy(SubqueryRemover::hasSubquery));
    VolatileSubqueries volatiles =
        new VolatileSubqueries(RelNodes.filter(input, requireNonNull(conjuncts.get(false))));
    List<RexNode> predicates =
        volatiles.rewrite(
            ConditionalSubqueries.guard(
                requireNonNull(conjuncts.get(true)), input.getCluster().getRexBuilder()));
    SubqueryJoinBuilder joins = new SubqueryJoinBuilder(volatiles.input(), normalizer);
    predicates.forEach(joins::filter);
    return joins.plan();
  }

  /** Evaluates each subquery of an outer join's condition on the side that it reads. */
  private static RelNode outerJoin(Join join, UnaryOperator<RelNode> normalizer) {
    int width = RelNodes.width(join.getLeft());
    List<RexNode> onLeft = new ArrayList<>();
    List<RexNode> onRight = new ArrayList<>();
    for (RexNode call : RexTrees.find(join, part -> Subquery.of(part) != null)) {
      ImmutableBitSet read = RelOptUtil.InputFinder.bits(call);
      if (read.length() > width && read.nextSetBit(0) < width) {
        return normalizer.apply(asLateral(join));
      }
      (read.length() <= width ? onLeft : onRight).add(call);
    }
    RelNode left =
        normalizer.apply(
            RelNodes.project(
                join.getLeft(), RelNodes.concat(RelNodes.fields(join.getLeft()), onLeft)));
    RelNode right =
        normalizer.apply(
            RelNodes.project(
                join.getRight(),
                RelNodes.concat(RelNodes.fields(join.getRight()), RexUtil.shift(onRight, -width))));
    List<RexNode> original =
        RelNodes.concat(
            RelNodes.concat(RelNodes.fields(join.getLeft()), onLeft),
            RelNodes.concat(RexUtil.shift(RelNodes.fields(join.getRight()), width), onRight));
    RexShuttle moved =
        RexTrees.replacing(
            part ->
                original.contains(part)
                    ? new RexInputRef(original.indexOf(part), part.getType())
                    : null);
    RelNode joined =
        RelNodes.join(left, right, join.getJoinType(), List.of(join.getCondition().accept(moved)));
    List<RexNode> fields = RelNodes.fields(joined);
    return RelNodes.project(
        joined,
        RelNodes.concat(fields.subList(0, width), Util.skip(fields, RelNodes.width(left))),
        join.getRowType());
  }

  private static RelNode asLateral(Join join) {
    if (join.getJoinType() != JoinRelType.LEFT) {
      throw Diagnostic.unsupported(
              "a subquery that reads both sides of a RIGHT or FULL join in its ON")
          .fix("swap the sides, and write LEFT JOIN")
          .toException();
    }
    RexBuilder rex = join.getCluster().getRexBuilder();
    CorrelationId id = join.getCluster().createCorrel();
    RexNode row = rex.makeCorrel(join.getLeft().getRowType(), id);
    int width = RelNodes.width(join.getLeft());
    List<RexNode> outer =
        IntStream.range(0, width).mapToObj(field -> rex.makeFieldAccess(row, field)).toList();
    RelNode right =
        RelNodes.filter(
            join.getRight(),
            RelNodes.substitute(
                List.of(join.getCondition()),
                RelNodes.concat(outer, RelNodes.fields(join.getRight())),
                rex));
    return LogicalCorrelate.create(
        join.getLeft(), right, List.of(), id, ImmutableBitSet.range(width), JoinRelType.LEFT);
  }
}
