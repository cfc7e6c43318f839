package dev.duroc.optimize;

import dev.duroc.algebra.PlanFactories;
import dev.duroc.algebra.RelNodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Expands grouping sets into a UNION ALL of one aggregate per set.
 *
 * <pre>{@code
 * Aggregate(sets=[(a), ()], COUNT(), GROUPING(a))        Union(all=true)
 *                                                   =>     a, COUNT(), 0 of Aggregate(by a)
 *                                                          NULL, COUNT(), 1 of Aggregate()
 * }</pre>
 */
public final class GroupingSetsExpansion {
  private GroupingSetsExpansion() {}

  public static boolean appliesTo(Aggregate aggregate) {
    return !Aggregate.isSimple(aggregate)
        || aggregate.getAggCallList().stream().anyMatch(GroupingSetsExpansion::isGrouping);
  }

  public static boolean isGrouping(AggregateCall call) {
    return call.getAggregation().getKind() == SqlKind.GROUPING;
  }

  static RelNode expand(Aggregate aggregate) {
    // Guard filtered arguments now: the input is about to be shared, after which no rule can match
    // inside it.
    Optional<RelNode> guarded =
        aggregate.getInput() instanceof Project project
            ? GuardFilteredArgumentsRule.guard(aggregate, project)
            : Optional.empty();
    if (guarded.isPresent()) {
      return new PlanNormalizer().apply(guarded.get());
    }
    RelBuilder builder = PlanFactories.newBuilder(aggregate.getCluster());
    for (ImmutableBitSet set : aggregate.getGroupSets()) {
      builder.push(aggregate.getInput());
      pushBranch(aggregate, set, builder);
    }
    return RelNodes.conform(
        builder.union(true, aggregate.getGroupSets().size()).build(), aggregate.getRowType());
  }

  private static void pushBranch(Aggregate aggregate, ImmutableBitSet set, RelBuilder builder) {
    RexBuilder rex = builder.getRexBuilder();
    List<RexNode> keys = builder.fields(aggregate.getGroupSet());
    // The count preserves the single row of a branch that has neither keys nor other functions.
    List<RelBuilder.AggCall> calls = new ArrayList<>();
    aggregate.getAggCallList().stream()
        .filter(function -> !isGrouping(function))
        .forEach(function -> calls.add(builder.aggregateCall(function)));
    calls.add(builder.count());
    builder.aggregate(builder.groupKey(set), calls);

    List<RexNode> fields = new ArrayList<>();
    for (int key : aggregate.getGroupSet()) {
      RelDataType type = keys.get(fields.size()).getType();
      fields.add(set.get(key) ? builder.field(set.indexOf(key)) : rex.makeNullLiteral(type));
    }
    int next = set.cardinality();
    for (AggregateCall function : aggregate.getAggCallList()) {
      fields.add(
          isGrouping(function)
              ? rex.makeLiteral(groupingBits(function.getArgList(), set), function.getType())
              : builder.field(next++));
    }
    builder.project(fields);
  }

  /**
   * The value of GROUPING: one bit per key, most significant first, which is 1 if the key is not in
   * the set.
   */
  public static long groupingBits(List<Integer> keys, ImmutableBitSet set) {
    long bits = 0;
    for (int key : keys) {
      bits = bits << 1 | (set.get(key) ? 0 : 1);
    }
    return bits;
  }
}
