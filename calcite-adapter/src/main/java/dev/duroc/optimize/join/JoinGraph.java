package dev.duroc.optimize.join;

import dev.duroc.algebra.RelNodes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * A run of joins as its inputs and the tests between them, whatever order they were written in. All
 * expressions number the inputs' fields in one sequence.
 */
final class JoinGraph {
  /**
   * An input.
   *
   * @param type INNER, or how it is joined to whichever rows have the fields that {@code on} reads
   */
  record Input(RelNode plan, ImmutableBitSet fields, JoinRelType type, List<RexNode> on) {}

  private final List<Input> inputs = new ArrayList<>();
  private final List<RexNode> tests = new ArrayList<>();
  private final List<RexNode> result;
  private final RexBuilder rex;
  private int width;

  JoinGraph(RelNode top) {
    rex = top.getCluster().getRexBuilder();
    result = collect(top);
  }

  List<Input> inputs() {
    return inputs;
  }

  List<RexNode> tests() {
    return tests;
  }

  /** The fields of the top node. */
  List<RexNode> result() {
    return result;
  }

  /** Whether a node can be taken apart, rather than being an input. */
  static boolean isOpen(RelNode node) {
    if (node instanceof Join join) {
      return join.getJoinType() != JoinRelType.FULL
          && join.getJoinType() != JoinRelType.RIGHT
          && RexUtil.isDeterministic(join.getCondition());
    }
    boolean movable =
        (node instanceof Filter filter && RexUtil.isDeterministic(filter.getCondition()))
            || (node instanceof Project project
                && project.getProjects().stream().allMatch(RexInputRef.class::isInstance));
    return movable && isOpen(node.getInput(0));
  }

  private List<RexNode> collect(RelNode node) {
    if (!isOpen(node)) {
      return add(node, JoinRelType.INNER, node.getRowType().getFieldList(), List.of());
    }
    List<RexNode> left = collect(node.getInput(0));
    if (node instanceof Project project) {
      return RelNodes.over(project.getProjects(), left, rex);
    } else if (node instanceof Filter filter) {
      tests.addAll(conjuncts(filter.getCondition(), left));
      return left;
    }
    Join join = (Join) node;
    if (join.getJoinType() == JoinRelType.INNER) {
      List<RexNode> both = RelNodes.concat(left, collect(join.getRight()));
      tests.addAll(conjuncts(join.getCondition(), both));
      return both;
    }
    List<RexNode> on =
        conjuncts(
            join.getCondition(),
            RelNodes.concat(left, RexUtil.shift(RelNodes.fields(join.getRight()), width)));
    return RelNodes.concat(
        left,
        add(
            join.getRight(),
            join.getJoinType(),
            Util.skip(join.getRowType().getFieldList(), left.size()),
            on));
  }

  /**
   * Numbers an input's fields, and returns those that its join passes on. A mark takes the first's
   * number.
   */
  private List<RexNode> add(
      RelNode plan, JoinRelType type, List<RelDataTypeField> passedOn, List<RexNode> on) {
    int first = width;
    width += RelNodes.width(plan);
    inputs.add(new Input(plan, ImmutableBitSet.range(first, width), type, on));
    return IntStream.range(0, passedOn.size())
        .<RexNode>mapToObj(i -> new RexInputRef(first + i, passedOn.get(i).getType()))
        .toList();
  }

  /** An equality that every branch of an OR has is a test of its own. */
  private List<RexNode> conjuncts(RexNode condition, List<RexNode> fields) {
    return RelNodes.over(RelOptUtil.conjunctions(RexUtil.pullFactors(rex, condition)), fields, rex);
  }
}
