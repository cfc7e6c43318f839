package dev.duroc.translate.pig.plan;

import com.google.common.collect.ImmutableSet;
import com.google.common.graph.Traverser;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.algebra.Subquery;
import dev.duroc.optimize.GroupingSetsExpansion;
import dev.duroc.optimize.subquery.LateralJoinRewriter;
import dev.duroc.optimize.subquery.SubqueryRemover;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;

/**
 * The second pass: removes subqueries from expressions, and expands into one aggregate each the
 * grouping sets that Pig's CUBE cannot take.
 */
final class SubqueryRemovalPass extends RewritePass {
  private final PlanProperties properties;

  /** The nodes outside all subqueries, which no decorrelation will add keys to. */
  private final Set<RelNode> outermost;

  SubqueryRemovalPass(NodeComments comments, PlanProperties properties, RelNode plan) {
    super(comments);
    this.outermost =
        ImmutableSet.copyOf(
            Traverser.<RelNode>forGraph(
                    node -> node instanceof Correlate ? List.of() : node.getInputs())
                .breadthFirst(plan));
    this.properties = properties;
  }

  @Override
  RelNode rewrite(RelNode original) {
    RelNode node = withInputs(original);
    RelNode ofArrays = ArrayRewriter.rewrite(node, comments);
    if (ofArrays != node) {
      return apply(ofArrays);
    } else if (node instanceof Aggregate aggregate) {
      RelNode ranked = OrderedAggregateRewriter.reduce(aggregate, comments);
      return ranked != node
          ? apply(ranked)
          : GroupingSetsExpansion.appliesTo(aggregate)
                  && !(outermost.contains(original)
                      && GroupingSetsRewriter.suitsPigsCube(aggregate, properties))
              ? GroupingSetsRewriter.expand(aggregate, comments)
              : node;
    } else if (node instanceof Correlate lateral) {
      return LateralJoinRewriter.join(lateral);
    } else if (RexTrees.find(node, part -> Subquery.of(part) != null).isEmpty()) {
      return node;
    } else if (node instanceof Filter filter) {
      return filter(filter.getInput(), filter.getCondition());
    } else if (node instanceof Project project) {
      OuterQuery outerQuery = new OuterQuery(project.getInput(), this, properties);
      List<RexNode> fields = outerQuery.replaceIn(project.getProjects());
      outerQuery.checkSingleRows(fields);
      return comments.copy(
          project, RelNodes.project(outerQuery.plan(), fields, project.getRowType()));
    }
    Join join = (Join) node;
    if (join.getJoinType() != JoinRelType.INNER) {
      return SubqueryRemover.remove(join, this::apply);
    }
    RelNode product = RelNodes.join(join.getLeft(), join.getRight(), JoinRelType.INNER, List.of());
    return filter(comments.copy(join, product), join.getCondition());
  }

  private RelNode filter(RelNode input, RexNode condition) {
    List<RexNode> conjuncts = RelOptUtil.conjunctions(condition);
    OuterQuery outerQuery =
        new OuterQuery(
            RelNodes.filter(
                input,
                conjuncts.stream()
                    .filter(conjunct -> !SubqueryRemover.hasSubquery(conjunct))
                    .toList()),
            this,
            properties);
    conjuncts.stream().filter(SubqueryRemover::hasSubquery).forEach(outerQuery::filter);
    return outerQuery.plan();
  }
}
