package dev.duroc.optimize;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.duroc.algebra.RelNodes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Evaluates DISTINCT aggregates by grouping twice: first by the keys and the arguments, then by the
 * keys alone.
 *
 * <pre>{@code
 * Aggregate(by k, COUNT(DISTINCT x), SUM(y))   =>   Aggregate(by k, COUNT(x), SUM(part))
 *                                                     Aggregate(by k and x, part=SUM(y))
 * }</pre>
 *
 * If the functions have different arguments or filters, each row is repeated once per combination,
 * with the other combinations' arguments set to null. Aggregates skip nulls, so each function sees
 * each of its values once.
 */
final class ExpandDistinctAggregatesRule extends DurocRule {
  ExpandDistinctAggregatesRule() {
    super(
        aggregate ->
            aggregate
                .operand(Aggregate.class)
                .predicate(Aggregate::containsDistinctCall)
                .anyInputs());
  }

  /** The arguments and filter that one or more DISTINCT functions share. */
  private record DistinctArguments(List<Integer> arguments, int filter) {
    static DistinctArguments of(AggregateCall function) {
      return new DistinctArguments(function.getArgList(), function.filterArg);
    }
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Aggregate aggregate = call.rel(0);
    List<AggregateCall> functions = aggregate.getAggCallList();
    List<DistinctArguments> sets =
        functions.stream()
            .filter(AggregateCall::isDistinct)
            .map(DistinctArguments::of)
            .distinct()
            .toList();
    RelBuilder builder = call.builder().push(aggregate.getInput());
    int width = builder.fields().size();
    if (sets.size() > 1) {
      builder.values(new String[] {"copy"}, IntStream.range(0, sets.size()).boxed().toArray());
      builder.join(JoinRelType.INNER, builder.literal(true));
    }
    IntFunction<RexNode> isCopy =
        copy ->
            sets.size() == 1
                ? builder.literal(true)
                : builder.equals(builder.field(width), builder.literal(copy));

    List<RexNode> keys = new ArrayList<>(builder.fields(aggregate.getGroupSet()));
    Map<DistinctArguments, Integer> firstKeys = new HashMap<>();
    for (DistinctArguments set : sets) {
      RexNode wanted = and(isCopy.apply(firstKeys.size()), set.filter(), builder);
      firstKeys.put(set, keys.size());
      set.arguments()
          .forEach(
              argument ->
                  keys.add(
                      RelNodes.nullUnless(
                          wanted, builder.field(argument), builder.getRexBuilder())));
    }
    int inputsFrom = keys.size();
    List<AggregateCall> plain =
        functions.stream().filter(function -> !function.isDistinct()).toList();
    List<RexNode> filters =
        plain.stream().map(f -> and(isCopy.apply(0), f.filterArg, builder)).toList();
    builder.project(
        ImmutableList.copyOf(Iterables.concat(keys, builder.fields(), filters)), List.of(), true);
    int filtersFrom = builder.fields().size() - filters.size();
    List<RelBuilder.AggCall> parts = new ArrayList<>();
    for (AggregateCall function : plain) {
      List<RexNode> arguments =
          Lists.transform(function.getArgList(), i -> builder.field(inputsFrom + i));
      parts.add(
          builder
              .aggregateCall(function.getAggregation(), arguments)
              .filter(builder.field(filtersFrom + parts.size())));
    }
    builder.aggregate(builder.groupKey(ImmutableBitSet.range(keys.size())), parts);

    List<RelBuilder.AggCall> totals = new ArrayList<>();
    int nextPart = keys.size();
    for (AggregateCall function : functions) {
      if (function.isDistinct()) {
        int from = requireNonNull(firstKeys.get(DistinctArguments.of(function)));
        List<RexNode> arguments =
            builder.fields().subList(from, from + function.getArgList().size());
        totals.add(builder.aggregateCall(function.getAggregation(), arguments));
      } else {
        totals.add(builder.aggregateCall(mergeFunctionOf(function), builder.field(nextPart++)));
      }
    }
    replace(
        call,
        builder.aggregate(
            builder.groupKey(ImmutableBitSet.range(aggregate.getGroupCount())), totals));
  }

  private static RexNode and(RexNode condition, int filter, RelBuilder builder) {
    return filter < 0 ? condition : builder.and(condition, builder.field(filter));
  }

  /** The function that merges an aggregate's partial results. */
  private static SqlAggFunction mergeFunctionOf(AggregateCall function) {
    return function.getAggregation().getKind() == SqlKind.COUNT
        ? SqlStdOperatorTable.SUM0
        : function.getAggregation();
  }
}
