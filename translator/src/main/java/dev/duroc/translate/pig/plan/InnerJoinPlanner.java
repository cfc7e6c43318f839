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
 * Some inputs and the tests between them, which become a chain of joins. The inputs come in the
 * order written, except that one that would need CROSS waits for any that does not. All expressions
 * number the inputs' columns in one sequence.
 */
final class InnerJoinPlanner {
  private record Input(RelNode plan, ImmutableBitSet columns, NodeComment joining) {}

  private final NodeComments comments;
  private final List<Input> waiting = new ArrayList<>();
  private final List<RexNode> tests = new ArrayList<>();
  private final Map<RexNode, NodeComment> reasons = new HashMap<>();

  /** The columns that have been joined so far, in their order in the plan. */
  private final List<Integer> joined = new ArrayList<>();

  private int width;

  InnerJoinPlanner(NodeComments comments) {
    this.comments = comments;
  }

  /** Adds an input, and gives its columns. */
  List<RexNode> add(RelNode plan, NodeComment joining) {
    int first = width;
    width += RelNodes.width(plan);
    waiting.add(new Input(plan, ImmutableBitSet.range(first, width), joining));
    return RexUtil.shift(RelNodes.fields(plan), first);
  }

  /** Adds tests. An equality that every branch of an OR has becomes a test of its own. */
  void require(List<RexNode> conditions, NodeComment comment) {
    RexBuilder rex = waiting.get(0).plan().getCluster().getRexBuilder();
    for (RexNode condition : conditions) {
      List<RexNode> factors =
          condition.isA(SqlKind.OR)
              ? RelOptUtil.conjunctions(RexUtil.pullFactors(rex, condition))
              : List.of();
      boolean helps =
          factors.size() > 1 && factors.stream().anyMatch(factor -> factor.isA(SqlKind.EQUALS));
      for (RexNode test : helps ? factors : List.of(condition)) {
        tests.add(helps ? NodeComments.at(SourcePosition.of(condition), test, rex) : test);
        reasons.put(Util.last(tests), comment);
      }
    }
  }

  /** The chain of joins, with these columns. */
  RelNode build(List<RexNode> columns) {
    Input first = waiting.remove(0);
    RelNode plan = filtered(first);
    joined.addAll(first.columns().asList());
    while (!waiting.isEmpty()) {
      Input next =
          waiting.stream()
              .filter(input -> !keysTo(input).isEmpty())
              .findFirst()
              .orElse(waiting.get(0));
      waiting.remove(next);
      RelNode right = filtered(next);
      List<RexNode> keys = keysTo(next);
      tests.removeAll(keys);
      joined.addAll(next.columns().asList());
      plan = RelNodes.join(plan, right, JoinRelType.INNER, renumbered(keys, joined));
      comments.add(plan, next.joining().and(unquoted(keys, next.joining())));
      plan = filter(plan, joined);
    }
    return RelNodes.project(plan, renumbered(columns, joined));
  }

  private RelNode filtered(Input input) {
    return filter(input.plan(), input.columns().asList());
  }

  /** Applies the tests that read no other columns than a plan has. */
  private RelNode filter(RelNode plan, List<Integer> columns) {
    ImmutableBitSet present = ImmutableBitSet.of(columns);
    List<RexNode> due =
        tests.stream()
            .filter(
                test ->
                    RexUtil.isDeterministic(test)
                        ? present.contains(RelOptUtil.InputFinder.bits(test))
                        : columns.size() == width)
            .toList();
    if (due.isEmpty()) {
      return plan;
    }
    tests.removeAll(due);
    RelNode filtered = RelNodes.filter(plan, renumbered(due, columns));
    return filtered.equals(plan)
        ? plan
        : comments.add(
            filtered,
            due.stream()
                .map(test -> reasons.getOrDefault(test, NodeComment.NONE))
                .distinct()
                .reduce(NodeComment.NONE, NodeComment::and));
  }

  private List<RexNode> keysTo(Input input) {
    List<Integer> both = RelNodes.concat(joined, input.columns().asList());
    ImmutableBitSet present = ImmutableBitSet.of(both);
    return tests.stream()
        .filter(
            test ->
                present.contains(RelOptUtil.InputFinder.bits(test))
                    && !EquiJoinCondition.of(renumbered(List.of(test), both), joined.size())
                        .keys()
                        .isEmpty())
        .toList();
  }

  /** The quotes of those keys that the join's own words do not hold. */
  private NodeComment unquoted(List<RexNode> keys, NodeComment joining) {
    return comments.ofTests(
        keys.stream()
            .filter(key -> !ClauseSplitter.holds(joining.span(), SourcePosition.of(key)))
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
