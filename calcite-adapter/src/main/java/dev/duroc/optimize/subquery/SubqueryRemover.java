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

  public static RelNode remove(RelNode node, UnaryOperator<RelNode> expansion) {
    if (node instanceof Filter filter) {
      return RelNodes.conform(
          filter(filter.getInput(), filter.getCondition(), expansion), node.getRowType());
    } else if (node instanceof Project project) {
      SubqueryJoinBuilder joins = new SubqueryJoinBuilder(project.getInput(), expansion);
      List<RexNode> fields = joins.replaceIn(project.getProjects());
      return RelNodes.project(joins.plan(), fields, node.getRowType());
    }
    Join join = (Join) node;
    if (join.getJoinType() == JoinRelType.INNER) {
      RelNode product =
          RelNodes.join(join.getLeft(), join.getRight(), JoinRelType.INNER, List.of());
      return RelNodes.conform(filter(product, join.getCondition(), expansion), node.getRowType());
    }
    return outerJoin(join, expansion);
  }

  /** The parts of a plan's expressions that pass a test, each once. */
  static List<RexNode> readsIn(RelNode plan, Predicate<RexNode> test) {
    return Streams.stream(Traverser.forGraph(RelNode::getInputs).depthFirstPreOrder(plan))
        .flatMap(node -> RexTrees.find(node, test).stream())
        .distinct()
        .toList();
  }

  public static boolean hasSubquery(RexNode expression) {
    return RexTrees.contains(expression, part -> Subquery.of(part) != null);
  }

  /** The tests that need no subquery come first, so that the others see fewer rows. */
  private static RelNode filter(
      RelNode input, RexNode condition, UnaryOperator<RelNode> expansion) {
    Map<Boolean, List<RexNode>> tests =
        RelOptUtil.conjunctions(condition).stream()
            .collect(Collectors.partitioningBy(SubqueryRemover::hasSubquery));
    SubqueryJoinBuilder joins =
        new SubqueryJoinBuilder(
            RelNodes.filter(input, requireNonNull(tests.get(false))), expansion);
    requireNonNull(tests.get(true)).forEach(joins::keepWhere);
    return joins.plan();
  }

  /** Each subquery goes to the side that it reads. */
  private static RelNode outerJoin(Join join, UnaryOperator<RelNode> expansion) {
    int width = RelNodes.width(join.getLeft());
    List<RexNode> onLeft = new ArrayList<>();
    List<RexNode> onRight = new ArrayList<>();
    for (RexNode call : RexTrees.find(join, part -> Subquery.of(part) != null)) {
      ImmutableBitSet read = RelOptUtil.InputFinder.bits(call);
      if (read.length() > width && read.nextSetBit(0) < width) {
        return expansion.apply(asLateral(join));
      }
      (read.length() <= width ? onLeft : onRight).add(call);
    }
    RelNode left =
        expansion.apply(
            RelNodes.project(
                join.getLeft(), RelNodes.concat(RelNodes.fields(join.getLeft()), onLeft)));
    RelNode right =
        expansion.apply(
            RelNodes.project(
                join.getRight(),
                RelNodes.concat(RelNodes.fields(join.getRight()), RexUtil.shift(onRight, -width))));
    List<RexNode> written =
        RelNodes.concat(
            RelNodes.concat(RelNodes.fields(join.getLeft()), onLeft),
            RelNodes.concat(RexUtil.shift(RelNodes.fields(join.getRight()), width), onRight));
    RexShuttle moved =
        RexTrees.replacing(
            part ->
                written.contains(part)
                    ? new RexInputRef(written.indexOf(part), part.getType())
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
            RelNodes.over(
                List.of(join.getCondition()),
                RelNodes.concat(outer, RelNodes.fields(join.getRight())),
                rex));
    return LogicalCorrelate.create(
        join.getLeft(), right, List.of(), id, ImmutableBitSet.range(width), JoinRelType.LEFT);
  }
}
