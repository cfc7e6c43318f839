package dev.duroc.translate.pig.plan;

import dev.duroc.algebra.RelNodes;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/** The fourth pass: leaves only joins on equalities, and CROSS. */
final class JoinLoweringPass extends RewritePass {
  private final PlanProperties properties;
  private final ColumnUsageAnalysis written;

  JoinLoweringPass(NodeComments comments, PlanProperties properties, ColumnUsageAnalysis written) {
    super(comments);
    this.properties = properties;
    this.written = written;
  }

  @Override
  RelNode rewrite(RelNode node) {
    if (isInner(node) || (node instanceof Filter filter && isOpen(filter.getInput()))) {
      InnerJoinPlanner joins = new InnerJoinPlanner(comments);
      return joins.build(collect(node, joins));
    }
    RelNode planned = withInputs(node);
    return planned instanceof Join join && !(join.getRight() instanceof ScalarRelation)
        ? new OuterJoinRewriter(comments, properties).plan(join)
        : planned;
  }

  /** Takes a run of inner joins and filters apart, and gives its columns. */
  private List<RexNode> collect(RelNode node, InnerJoinPlanner joins) {
    RexBuilder rex = node.getCluster().getRexBuilder();
    List<RexNode> left = columnsOf(node.getInput(0), NodeComment.NONE, joins);
    if (node instanceof Project project) {
      return RelNodes.over(project.getProjects(), left, rex);
    } else if (node instanceof Filter filter) {
      joins.require(
          RelNodes.over(RelOptUtil.conjunctions(filter.getCondition()), left, rex),
          comments.of(filter));
      return left;
    }
    Join join = (Join) node;
    List<RexNode> both =
        RelNodes.concat(left, columnsOf(join.getRight(), comments.of(join), joins));
    joins.require(
        RelNodes.over(RelOptUtil.conjunctions(join.getCondition()), both, rex), NodeComment.NONE);
    return both;
  }

  private List<RexNode> columnsOf(RelNode input, NodeComment joining, InnerJoinPlanner joins) {
    return isOpen(input) ? collect(input, joins) : joins.add(apply(input), joining);
  }

  /** Whether a node is part of such a run, and nothing else needs its rows as they are. */
  private boolean isOpen(RelNode node) {
    if (written.readers(node) != 1 || comments.name(node).isPresent()) {
      return false;
    }
    boolean transparent =
        (node instanceof Filter filter && RexUtil.isDeterministic(filter.getCondition()))
            || (node instanceof Project project
                && comments.of(node).equals(NodeComment.NONE)
                && project.getProjects().stream().allMatch(RexUtil::isDeterministic));
    return isInner(node) || (transparent && isOpen(node.getInput(0)));
  }

  private static boolean isInner(RelNode node) {
    return node instanceof Join join && join.getJoinType() == JoinRelType.INNER;
  }
}
