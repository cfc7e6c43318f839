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
 * A tree of joins flattened to its inputs and the predicates between them, regardless of the
 * written order. All expressions refer to the inputs' fields in one global numbering.
 */
final class JoinGraph {
  /**
   * An input of the join graph.
   *
   * @param type INNER, or the join type that attaches it to whichever subplan has the fields that
   *     {@code on} reads
   */
  record Input(RelNode plan, ImmutableBitSet fields, JoinRelType type, List<RexNode> on) {}

  private final List<Input> inputs = new ArrayList<>();
  private final List<RexNode> predicates = new ArrayList<>();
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

  List<RexNode> predicates() {
    return predicates;
  }

  /** The output fields of the top node. */
  List<RexNode> result() {
    return result;
  }

  /** Whether a node can be flattened into the graph, rather than being one of its inputs. */
  static boolean isFlattenable(RelNode node) {
    if (node instanceof Join join) {
      return join.getJoinType() != JoinRelType.FULL
          && join.getJoinType() != JoinRelType.RIGHT
          && RexUtil.isDeterministic(join.getCondition());
    }
    boolean movable =
        (node instanceof Filter filter && RexUtil.isDeterministic(filter.getCondition()))
            || (node instanceof Project project
                && project.getProjects().stream().allMatch(RexInputRef.class::isInstance));
    return movable && isFlattenable(node.getInput(0));
  }

  private List<RexNode> collect(RelNode node) {
    if (!isFlattenable(node)) {
      return add(node, JoinRelType.INNER, node.getRowType().getFieldList(), List.of());
    }
    List<RexNode> left = collect(node.getInput(0));
    if (node instanceof Project project) {
      return RelNodes.substitute(project.getProjects(), left, rex);
    } else if (node instanceof Filter filter) {
      predicates.addAll(conjuncts(filter.getCondition(), left));
      return left;
    }
    Join join = (Join) node;
    if (join.getJoinType() == JoinRelType.INNER) {
      List<RexNode> both = RelNodes.concat(left, collect(join.getRight()));
      predicates.addAll(conjuncts(join.getCondition(), both));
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
   * Numbers an input's fields, and returns those that its join outputs. The mark of a mark join
   * takes the number of the first field.
   */
  private List<RexNode> add(
      RelNode plan, JoinRelType type, List<RelDataTypeField> outputFields, List<RexNode> on) {
    int first = width;
    width += RelNodes.width(plan);
    inputs.add(new Input(plan, ImmutableBitSet.range(first, width), type, on));
    return IntStream.range(0, outputFields.size())
        .<RexNode>mapToObj(i -> new RexInputRef(first + i, outputFields.get(i).getType()))
        .toList();
  }

  /**
   * Splits a condition into conjuncts. An equality common to every branch of an OR becomes a
   * conjunct of its own.
   */
  private List<RexNode> conjuncts(RexNode condition, List<RexNode> fields) {
    return RelNodes.substitute(
        RelOptUtil.conjunctions(RexUtil.pullFactors(rex, condition)), fields, rex);
  }
}
