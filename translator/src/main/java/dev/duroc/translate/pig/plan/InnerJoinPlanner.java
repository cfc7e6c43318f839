package dev.duroc.translate.pig.plan;

import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.sql.function.SourcePosition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * Builds a chain of inner joins from a set of inputs and predicates. The inputs are joined in the
 * order written, except that one that would need CROSS is deferred while another has a join key.
 * All expressions number the inputs' columns in one sequence.
 */
final class InnerJoinPlanner {
  private record Input(RelNode plan, ImmutableBitSet columns, NodeComment joinComment) {}

  private final NodeComments comments;
  private final List<Input> remainingInputs = new ArrayList<>();
  private final List<RexNode> predicates = new ArrayList<>();
  private final Map<RexNode, NodeComment> predicateComments = new HashMap<>();

  /** The columns that have been joined so far, in their order in the plan. */
  private final List<Integer> joined = new ArrayList<>();

  private int width;

  InnerJoinPlanner(NodeComments comments) {
    this.comments = comments;
  }

  /** Adds an input and returns its columns. */
  List<RexNode> add(RelNode plan, NodeComment joinComment) {
    int first = width;
    width += RelNodes.width(plan);
    remainingInputs.add(new Input(plan, ImmutableBitSet.range(first, width), joinComment));
    return RexUtil.shift(RelNodes.fields(plan), first);
  }

  /**
   * Adds predicates. An equality common to every branch of an OR is factored out as a separate
   * predicate.
   */
  void addPredicates(List<RexNode> conditions, NodeComment comment) {
    RexBuilder rex = remainingInputs.get(0).plan().getCluster().getRexBuilder();
    for (RexNode condition : conditions) {
      List<RexNode> factors =
          condition.isA(SqlKind.OR)
              ? RelOptUtil.conjunctions(RexUtil.pullFactors(rex, condition))
              : List.of();
      boolean hasCommonEquality =
          factors.size() > 1 && factors.stream().anyMatch(factor -> factor.isA(SqlKind.EQUALS));
      for (RexNode predicate : hasCommonEquality ? factors : List.of(condition)) {
        predicates.add(
            hasCommonEquality
                ? NodeComments.at(SourcePosition.of(condition), predicate, rex)
                : predicate);
        predicateComments.put(Util.last(predicates), comment);
      }
    }
  }

  /** Builds the chain of joins and projects these columns. */
  RelNode build(List<RexNode> columns) {
    Input first = remainingInputs.remove(0);
    RelNode plan = filtered(first);
    joined.addAll(first.columns().asList());
    while (!remainingInputs.isEmpty()) {
      Input next =
          remainingInputs.stream()
              .filter(input -> !joinKeys(input).isEmpty())
              .findFirst()
              .orElse(remainingInputs.get(0));
      remainingInputs.remove(next);
      RelNode right = filtered(next);
      List<RexNode> keys = joinKeys(next);
      predicates.removeAll(keys);
      joined.addAll(next.columns().asList());
      plan = RelNodes.join(plan, right, JoinRelType.INNER, renumbered(keys, joined));
      comments.add(plan, next.joinComment().and(unquoted(keys, next.joinComment())));
      plan = filter(plan, joined);
    }
    return RelNodes.project(plan, renumbered(columns, joined));
  }

  private RelNode filtered(Input input) {
    return filter(input.plan(), input.columns().asList());
  }

  /** Applies the remaining predicates that read only the given plan's columns. */
  private RelNode filter(RelNode plan, List<Integer> columns) {
    ImmutableBitSet present = ImmutableBitSet.of(columns);
    List<RexNode> applicable =
        predicates.stream()
            .filter(
                predicate ->
                    RexUtil.isDeterministic(predicate)
                        ? present.contains(RelOptUtil.InputFinder.bits(predicate))
                        : columns.size() == width)
            .toList();
    if (applicable.isEmpty()) {
      return plan;
    }
    predicates.removeAll(applicable);
    RelNode filtered = RelNodes.filter(plan, renumbered(applicable, columns));
    return filtered.equals(plan)
        ? plan
        : comments.add(
            filtered,
            applicable.stream()
                .map(predicate -> predicateComments.getOrDefault(predicate, NodeComment.NONE))
                .distinct()
                .reduce(NodeComment.NONE, NodeComment::and));
  }

  private List<RexNode> joinKeys(Input input) {
    List<Integer> both = RelNodes.concat(joined, input.columns().asList());
    ImmutableBitSet present = ImmutableBitSet.of(both);
    return predicates.stream()
        .filter(
            predicate ->
                present.contains(RelOptUtil.InputFinder.bits(predicate))
                    && !EquiJoinCondition.of(renumbered(List.of(predicate), both), joined.size())
                        .keys()
                        .isEmpty())
        .toList();
  }

  /** Quotes the join keys that are not already within the join's own SQL text. */
  private NodeComment unquoted(List<RexNode> keys, NodeComment joinComment) {
    return comments.ofPredicates(
        keys.stream()
            .filter(key -> !ClauseSplitter.contains(joinComment.span(), SourcePosition.of(key)))
            .toList());
  }

  private static List<RexNode> renumbered(List<RexNode> expressions, List<Integer> columns) {
    return RexTrees.replacing(
            part ->
                part instanceof RexInputRef field
                    ? new RexInputRef(columns.indexOf(field.getIndex()), field.getType())
                    : null)
        .apply(expressions);
  }
}
