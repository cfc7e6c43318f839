package dev.duroc.translate.pig.plan;

import com.google.common.collect.Lists;
import dev.duroc.algebra.RelNodes;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/** The fourth pass: rewrites joins until only equi-joins and CROSS remain. */
final class JoinLoweringPass extends RewritePass {
  private final PlanProperties properties;
  private final ColumnUsageAnalysis usages;
  private final boolean keepsSemiJoins;

  JoinLoweringPass(
      NodeComments comments,
      PlanProperties properties,
      ColumnUsageAnalysis usages,
      boolean keepsSemiJoins) {
    super(comments);
    this.properties = properties;
    this.usages = usages;
    this.keepsSemiJoins = keepsSemiJoins;
  }

  @Override
  RelNode rewrite(RelNode node) {
    if (isInner(node) || (node instanceof Filter filter && canFlatten(filter.getInput()))) {
      InnerJoinPlanner joins = new InnerJoinPlanner(comments);
      return joins.build(collect(node, joins));
    }
    RelNode planned = withInputs(node);
    return planned instanceof Join join && !(join.getRight() instanceof ScalarRelation)
        ? asInnerJoin(new OuterJoinRewriter(comments, properties).rewrite(join))
        : planned;
  }

  /** A semi join as an inner join, if no row can have several matches. */
  private RelNode asInnerJoin(RelNode node) {
    if (keepsSemiJoins || !(node instanceof Join join) || join.getJoinType() != JoinRelType.SEMI) {
      return node;
    }
    List<EquiJoinCondition.Key> keys = EquiJoinCondition.of(join).keys();
    List<RexNode> sought = Lists.transform(keys, EquiJoinCondition.Key::right);
    if (keys.isEmpty()
        || keys.stream().anyMatch(EquiJoinCondition.Key::matchesNulls)
        || !sought.stream().allMatch(RexInputRef.class::isInstance)
        || !properties.isUnique(join.getRight(), PlanProperties.columnsAmong(sought))) {
      return node;
    }
    RelNode inner =
        RelNodes.join(
            join.getLeft(),
            join.getRight(),
            JoinRelType.INNER,
            RelOptUtil.conjunctions(join.getCondition()));
    return comments.add(
        comments.copy(join, inner),
        NodeComment.of("The second relation has each key once, so a JOIN repeats no row."));
  }

  /** Flattens a tree of inner joins and filters into the planner, and returns its columns. */
  private List<RexNode> collect(RelNode node, InnerJoinPlanner joins) {
    RexBuilder rex = node.getCluster().getRexBuilder();
    List<RexNode> left = columnsOf(node.getInput(0), NodeComment.NONE, joins);
    if (node instanceof Project project) {
      return RelNodes.substitute(project.getProjects(), left, rex);
    } else if (node instanceof Filter filter) {
      joins.addPredicates(
          RelNodes.substitute(RelOptUtil.conjunctions(filter.getCondition()), left, rex),
          comments.of(filter));
      return left;
    }
    Join join = (Join) node;
    List<RexNode> both =
        RelNodes.concat(left, columnsOf(join.getRight(), comments.of(join), joins));
    joins.addPredicates(
        RelNodes.substitute(RelOptUtil.conjunctions(join.getCondition()), both, rex),
        NodeComment.NONE);
    return both;
  }

  private List<RexNode> columnsOf(RelNode input, NodeComment joinComment, InnerJoinPlanner joins) {
    return canFlatten(input) ? collect(input, joins) : joins.add(apply(input), joinComment);
  }

  /**
   * Whether a node is part of a tree of inner joins and filters, and nothing else needs its rows
   * unchanged.
   */
  private boolean canFlatten(RelNode node) {
    if (usages.consumers(node) != 1 || comments.name(node).isPresent()) {
      return false;
    }
    boolean transparent =
        (node instanceof Filter filter && RexUtil.isDeterministic(filter.getCondition()))
            || (node instanceof Project project
                && comments.of(node).equals(NodeComment.NONE)
                && project.getProjects().stream().allMatch(RexUtil::isDeterministic));
    return isInner(node) || (transparent && canFlatten(node.getInput(0)));
  }

  private static boolean isInner(RelNode node) {
    return node instanceof Join join && join.getJoinType() == JoinRelType.INNER;
  }
}
