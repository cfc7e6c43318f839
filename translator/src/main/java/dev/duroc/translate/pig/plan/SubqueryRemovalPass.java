package dev.duroc.translate.pig.plan;

import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.algebra.Subquery;
import dev.duroc.optimize.GroupingSetsExpansion;
import dev.duroc.optimize.subquery.LateralJoinRewriter;
import dev.duroc.optimize.subquery.SubqueryRemover;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;

/** The second pass: takes subqueries out of expressions, and groups once for each grouping set. */
final class SubqueryRemovalPass extends RewritePass {
  private final PlanProperties properties;

  SubqueryRemovalPass(NodeComments comments, PlanProperties properties) {
    super(comments);
    this.properties = properties;
  }

  @Override
  RelNode rewrite(RelNode written) {
    RelNode node = withInputs(written);
    if (node instanceof Aggregate aggregate) {
      RelNode ranked = OrderedAggregateRewriter.reduce(aggregate, comments);
      return ranked != node
          ? apply(ranked)
          : GroupingSetsExpansion.areIn(aggregate)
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
    List<RexNode> tests = RelOptUtil.conjunctions(condition);
    OuterQuery outerQuery =
        new OuterQuery(
            RelNodes.filter(
                input, tests.stream().filter(test -> !SubqueryRemover.hasSubquery(test)).toList()),
            this,
            properties);
    tests.stream().filter(SubqueryRemover::hasSubquery).forEach(outerQuery::keepWhere);
    return outerQuery.plan();
  }
}
