package dev.duroc.optimize;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;

/**
 * Applies each {@link AggregateReduction} in an aggregate.
 *
 * <pre>{@code
 * Aggregate(AVG(x))   =>   Project(total / count)
 *                            Aggregate(total=SUM(x), count=COUNT(x))
 * }</pre>
 */
final class ReduceAggregatesRule extends DurocRule {
  ReduceAggregatesRule() {
    super(
        aggregate ->
            aggregate
                .operand(Aggregate.class)
                .predicate(
                    a -> a.getAggCallList().stream().anyMatch(ReduceAggregatesRule::isReduced))
                .anyInputs());
  }

  /** The calls that replace an aggregate function, and how to compute its result from theirs. */
  private record Replacement(
      List<RelBuilder.AggCall> calls, Function<List<RexNode>, RexNode> value) {}

  @Override
  public void onMatch(RelOptRuleCall call) {
    Aggregate aggregate = call.rel(0);
    RelBuilder builder = call.builder().push(aggregate.getInput());
    List<Replacement> replacements =
        aggregate.getAggCallList().stream().map(function -> reduce(function, builder)).toList();
    builder.aggregate(
        builder.groupKey(aggregate.getGroupSet()),
        Iterables.concat(Lists.transform(replacements, Replacement::calls)));

    int next = aggregate.getGroupCount();
    List<RexNode> fields = new ArrayList<>(builder.fields().subList(0, next));
    for (Replacement replacement : replacements) {
      fields.add(
          replacement
              .value()
              .apply(builder.fields().subList(next, next + replacement.calls().size())));
      next += replacement.calls().size();
    }
    replace(call, builder.project(fields));
  }

  private static boolean isReduced(AggregateCall function) {
    return AggregateReduction.appliesTo(function.getAggregation());
  }

  private static Replacement reduce(AggregateCall function, RelBuilder builder) {
    if (!isReduced(function)) {
      return new Replacement(List.of(builder.aggregateCall(function)), Iterables::getOnlyElement);
    }
    RelCollation order = function.getCollation();
    AggregateReduction reduction =
        new AggregateReduction.Call(
                function.getAggregation(),
                builder.fields(function.getArgList()),
                function.isDistinct(),
                builder.fields(order.getKeys()),
                order.getFieldCollations(),
                function.getType(),
                builder.getRexBuilder())
            .reduce();
    RexNode filter = function.hasFilter() ? builder.field(function.filterArg) : null;
    return new Replacement(
        reduction.parts().stream()
            .map(
                part ->
                    builder
                        .aggregateCall(part.function(), part.arguments())
                        .distinct(part.distinct())
                        .filter(filter))
            .toList(),
        reduction.value());
  }
}
