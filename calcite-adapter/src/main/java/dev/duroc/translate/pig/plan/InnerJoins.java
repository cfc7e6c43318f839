package dev.duroc.translate.pig.plan;

import dev.duroc.algebra.Plans;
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
final class InnerJoins {
  private record Input(RelNode plan, ImmutableBitSet columns, Caption joining) {}

  private final Captions captions;
  private final List<Input> waiting = new ArrayList<>();
  private final List<RexNode> tests = new ArrayList<>();
  private final Map<RexNode, Caption> reasons = new HashMap<>();

  /** The columns that have been joined so far, in their order in the plan. */
  private final List<Integer> joined = new ArrayList<>();

  private int width;

  InnerJoins(Captions captions) {
    this.captions = captions;
  }

  /** Adds an input, and gives its columns. */
  List<RexNode> add(RelNode plan, Caption joining) {
    int first = width;
    width += Plans.width(plan);
    waiting.add(new Input(plan, ImmutableBitSet.range(first, width), joining));
    return RexUtil.shift(Plans.fields(plan), first);
  }

  /** Adds tests. An equality that every branch of an OR has becomes a test of its own. */
  void require(List<RexNode> conditions, Caption caption) {
    RexBuilder rex = waiting.get(0).plan().getCluster().getRexBuilder();
    for (RexNode condition : conditions) {
      List<RexNode> factors =
          condition.isA(SqlKind.OR)
              ? RelOptUtil.conjunctions(RexUtil.pullFactors(rex, condition))
              : List.of();
      boolean helps =
          factors.size() > 1 && factors.stream().anyMatch(factor -> factor.isA(SqlKind.EQUALS));
      for (RexNode test : helps ? factors : List.of(condition)) {
        tests.add(helps ? Captions.at(SourcePosition.of(condition), test, rex) : test);
        reasons.put(Util.last(tests), caption);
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
      plan = Plans.join(plan, right, JoinRelType.INNER, renumbered(keys, joined));
      captions.add(plan, next.joining().and(unquoted(keys, next.joining())));
      plan = filter(plan, joined);
    }
    return Plans.project(plan, renumbered(columns, joined));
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
    RelNode filtered = Plans.filter(plan, renumbered(due, columns));
    return filtered.equals(plan)
        ? plan
        : captions.add(
            filtered,
            due.stream()
                .map(test -> reasons.getOrDefault(test, Caption.NONE))
                .distinct()
                .reduce(Caption.NONE, Caption::and));
  }

  private List<RexNode> keysTo(Input input) {
    List<Integer> both = Plans.concat(joined, input.columns().asList());
    ImmutableBitSet present = ImmutableBitSet.of(both);
    return tests.stream()
        .filter(
            test ->
                present.contains(RelOptUtil.InputFinder.bits(test))
                    && !JoinKeys.of(renumbered(List.of(test), both), joined.size())
                        .keys()
                        .isEmpty())
        .toList();
  }

  /** The quotes of those keys that the join's own words do not hold. */
  private Caption unquoted(List<RexNode> keys, Caption joining) {
    return captions.ofTests(
        keys.stream()
            .filter(key -> !Phrases.holds(joining.span(), SourcePosition.of(key)))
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
