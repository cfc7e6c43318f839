package dev.duroc.algebra;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * An operator's input, with keys appended that are to be compared in place of some fields. A group
 * shows the value of its first row.
 *
 * <pre>{@code
 * Aggregate(name, COUNT)   =>   Project(value, count)
 *                                 Aggregate(key, COUNT, value=ANY_VALUE(name))
 *                                   Project(name, key=KEY(name))
 * }</pre>
 */
public final class KeyedInput {
  private final RelNode input;
  private final List<RexNode> fields;
  private final Function<RexInputRef, RexNode> keys;

  /** {@code keys} gives a field's key, which for most is the field itself. */
  public KeyedInput(RelNode input, Function<RexInputRef, RexNode> keys) {
    this.input = input;
    this.fields = new ArrayList<>(RelNodes.fields(input));
    this.keys = keys;
  }

  public RelNode input() {
    return input;
  }

  public RexNode field(int field) {
    return fields.get(field);
  }

  /** The field to compare in place of one of the input's. */
  public int keyOf(int field) {
    return add(keys.apply((RexInputRef) fields.get(field)));
  }

  /** Appends an expression over the input, unless it is there, and returns its position. */
  public int add(RexNode key) {
    if (!fields.contains(key)) {
      fields.add(key);
    }
    return fields.indexOf(key);
  }

  public RelNode plan() {
    List<String> names = new ArrayList<>(input.getRowType().getFieldNames());
    for (RexNode key : Util.skip(fields, names.size())) {
      names.add(names.get(RelOptUtil.InputFinder.bits(key).nth(0)) + "_key");
    }
    return LogicalProject.create(
        input, List.of(), fields, SqlValidatorUtil.uniquify(names, false), Set.of());
  }

  /** Rebuilds a sort of the input, with an order over {@link #plan}. */
  public RelNode sort(Sort sort, RelCollation order) {
    return hasKeys()
        ? RelNodes.conform(
            LogicalSort.create(plan(), order, sort.offset, sort.fetch), sort.getRowType())
        : sort;
  }

  /** Rebuilds an aggregate of the input, with calls over {@link #plan}, to group by the keys. */
  public RelNode aggregate(Aggregate aggregate, List<AggregateCall> keyedCalls) {
    List<Integer> groups = aggregate.getGroupSet().asList();
    ImmutableBitSet keySet = ImmutableBitSet.of(groups.stream().map(this::keyOf).toList());
    if (!hasKeys()) {
      return aggregate;
    }
    RelNode keyed = plan();
    RexBuilder rex = keyed.getCluster().getRexBuilder();
    List<Integer> replaced = groups.stream().filter(group -> !keySet.get(group)).toList();
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateCall call : keyedCalls) {
      calls.add(
          call.getAggregation().getKind() == SqlKind.GROUPING
              ? call.withArgList(call.getArgList().stream().map(this::keyOf).toList())
              : call);
    }
    for (int group : replaced) {
      calls.add(
          RelNodes.aggregateCall(
              SqlStdOperatorTable.ANY_VALUE,
              List.of(group),
              -1,
              aggregate.hasEmptyGroup(),
              keyed,
              keyed.getRowType().getFieldNames().get(group)));
    }
    RelNode grouped =
        LogicalAggregate.create(
            keyed,
            List.of(),
            keySet,
            ImmutableBitSet.ORDERING.sortedCopy(
                Lists.transform(
                    aggregate.getGroupSets(),
                    set -> ImmutableBitSet.of(set.asList().stream().map(this::keyOf).toList()))),
            calls);
    List<RexNode> results = RelNodes.fields(grouped);
    int firstValue = results.size() - replaced.size();
    List<RexNode> shown = new ArrayList<>();
    for (int group : groups) {
      RexNode key = results.get(keySet.indexOf(keyOf(group)));
      RexNode value =
          replaced.contains(group) ? results.get(firstValue + replaced.indexOf(group)) : key;
      shown.add(
          Aggregate.isSimple(aggregate) || value.equals(key)
              ? value
              : RelNodes.nullUnless(
                  rex.makeCall(SqlStdOperatorTable.IS_NOT_NULL, key), value, rex));
    }
    shown.addAll(results.subList(keySet.cardinality(), firstValue));
    return RelNodes.project(grouped, shown, aggregate.getRowType());
  }

  private boolean hasKeys() {
    return fields.size() > RelNodes.width(input);
  }
}
