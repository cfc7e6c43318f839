package dev.duroc.sql.dialect;

import com.google.common.collect.Lists;
import dev.duroc.algebra.PlanFactories;
import dev.duroc.algebra.RelNodes;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.dialect.Collation;
import dev.duroc.sql.function.aggregate.ListAggregate;
import dev.duroc.sql.function.aggregate.ReducibleAggregate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Makes sorts, aggregates and set operations work on the collation keys of strings. A group shows
 * one of its spellings.
 *
 * <pre>{@code
 * Aggregate(name, COUNT)   =>   Project(spelling, count)
 *                                 Aggregate(key, COUNT, spelling=ANY_VALUE(name))
 *                                   Project(name, key=$COLLATION_KEY(name))
 * }</pre>
 */
record CollatedOperators(CollatedExpressions text) {
  /** An operator's input, with the keys that it needs appended. */
  private final class KeyedInput {
    private final RelNode input;
    private final List<RexNode> fields;

    KeyedInput(RelNode input) {
      this.input = input;
      this.fields = new ArrayList<>(RelNodes.fields(input));
    }

    /** The field to compare in place of a field, which is itself unless it is collated text. */
    int keyOf(int field) {
      return add(text.key(fields.get(field), text.collationOf(field, input)));
    }

    private int add(RexNode key) {
      if (!fields.contains(key)) {
        fields.add(key);
      }
      return fields.indexOf(key);
    }

    /**
     * A field that has one spelling for all the values of a field that are equal, within each
     * group.
     */
    int spellingOf(int field, List<Integer> groups) {
      if (keyOf(field) == field) {
        return field;
      }
      RelBuilder builder = PlanFactories.newBuilder(input.getCluster()).push(input);
      fields.add(
          builder
              .min(fields.get(field))
              .over()
              .partitionBy(
                  Lists.transform(RelNodes.concat(groups, List.of(keyOf(field))), fields::get))
              .rowsUnbounded()
              .toRex());
      return fields.size() - 1;
    }

    RelCollation keysOf(RelCollation order) {
      return RelCollations.of(
          order.getFieldCollations().stream()
              .map(key -> key.withFieldIndex(add(text.sortKey(key.getFieldIndex(), input))))
              .toList());
    }

    boolean hasKeys() {
      return fields.size() > RelNodes.width(input);
    }

    RelNode plan() {
      List<String> names = new ArrayList<>(input.getRowType().getFieldNames());
      for (RexNode key : Util.skip(fields, names.size())) {
        names.add(names.get(RelOptUtil.InputFinder.bits(key).nth(0)) + "_key");
      }
      return LogicalProject.create(
          input, List.of(), fields, SqlValidatorUtil.uniquify(names, false), Set.of());
    }
  }

  RelNode rewrite(RelNode node) {
    if (node instanceof Sort sort) {
      KeyedInput input = new KeyedInput(sort.getInput());
      RelCollation order = input.keysOf(sort.getCollation());
      return input.hasKeys()
          ? RelNodes.conform(
              LogicalSort.create(input.plan(), order, sort.offset, sort.fetch), sort.getRowType())
          : sort;
    } else if (node instanceof Aggregate aggregate) {
      return aggregate(aggregate);
    }
    return node instanceof SetOp operation
            && !(operation.all && operation.kind == SqlKind.UNION)
            && IntStream.range(0, RelNodes.width(node))
                .anyMatch(field -> text.collationOf(field, node) != Collation.BINARY)
        ? setOperation(operation)
        : node;
  }

  private RelNode aggregate(Aggregate aggregate) {
    KeyedInput input = new KeyedInput(aggregate.getInput());
    List<Integer> groups = aggregate.getGroupSet().asList();
    List<Integer> keys = groups.stream().map(input::keyOf).toList();
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateCall call : aggregate.getAggCallList()) {
      calls.add(collated(call, input, Aggregate.isSimple(aggregate) ? keys : List.of()));
    }
    if (!input.hasKeys()) {
      return aggregate;
    }
    RelNode keyed = input.plan();
    ImmutableBitSet keySet = ImmutableBitSet.of(keys);
    RexBuilder rex = keyed.getCluster().getRexBuilder();
    List<Integer> collatedGroups = groups.stream().filter(group -> !keySet.get(group)).toList();
    boolean mayBeEmpty = aggregate.getGroupSets().contains(ImmutableBitSet.of());
    for (int group : collatedGroups) {
      calls.add(
          call(
              SqlStdOperatorTable.ANY_VALUE,
              List.of(group),
              -1,
              mayBeEmpty,
              keyed,
              keyed.getRowType().getFieldNames().get(group)));
    }
    calls.replaceAll(
        call ->
            call.getAggregation() instanceof ReducibleAggregate
                    && call.getAggregation().getName().endsWith("_BY")
                ? call(
                    call.getAggregation(),
                    call.getArgList(),
                    call.filterArg,
                    mayBeEmpty,
                    keyed,
                    call.getName())
                : call);
    RelNode grouped =
        LogicalAggregate.create(
            keyed,
            List.of(),
            keySet,
            ImmutableBitSet.ORDERING.sortedCopy(
                Lists.transform(
                    aggregate.getGroupSets(),
                    set -> ImmutableBitSet.of(set.asList().stream().map(input::keyOf).toList()))),
            calls);
    List<RexNode> results = RelNodes.fields(grouped);
    int firstSpelling = results.size() - collatedGroups.size();
    List<RexNode> fields = new ArrayList<>();
    for (int group : groups) {
      RexNode key = results.get(keySet.indexOf(input.keyOf(group)));
      RexNode value =
          collatedGroups.contains(group)
              ? results.get(firstSpelling + collatedGroups.indexOf(group))
              : key;
      fields.add(
          Aggregate.isSimple(aggregate) || value.equals(key)
              ? value
              : RelNodes.nullUnless(
                  rex.makeCall(SqlStdOperatorTable.IS_NOT_NULL, key), value, rex));
    }
    fields.addAll(results.subList(keySet.cardinality(), firstSpelling));
    return RelNodes.project(grouped, fields, aggregate.getRowType());
  }

  private static AggregateCall collated(
      AggregateCall call, KeyedInput input, List<Integer> groups) {
    SqlKind kind = call.getAggregation().getKind();
    List<Integer> arguments = call.getArgList();
    if ((kind == SqlKind.MIN || kind == SqlKind.MAX)
        && input.keyOf(arguments.get(0)) != arguments.get(0)) {
      return AggregateCall.create(
          ListAggregate.valueOf(kind + "_BY").operator(),
          false,
          false,
          false,
          List.of(),
          List.of(arguments.get(0), input.keyOf(arguments.get(0))),
          call.filterArg,
          null,
          RelCollations.EMPTY,
          call.getType(),
          call.getName());
    } else if (kind == SqlKind.GROUPING || (kind == SqlKind.COUNT && call.isDistinct())) {
      return call.withArgList(arguments.stream().map(input::keyOf).toList());
    }
    List<Integer> values =
        call.isDistinct()
            ? RelNodes.concat(
                List.of(input.spellingOf(arguments.get(0), groups)), Util.skip(arguments))
            : arguments;
    return call.withArgList(values).withCollation(input.keysOf(call.getCollation()));
  }

  private static AggregateCall call(
      SqlAggFunction function,
      List<Integer> arguments,
      int filter,
      boolean mayBeEmpty,
      RelNode input,
      @Nullable String name) {
    return AggregateCall.create(
        function,
        false,
        false,
        false,
        List.of(),
        arguments,
        filter,
        null,
        RelCollations.EMPTY,
        mayBeEmpty,
        input,
        null,
        name);
  }

  /**
   * Groups the rows of both sides, and for INTERSECT and EXCEPT notes which sides each group came
   * from.
   */
  private RelNode setOperation(SetOp operation) {
    if (operation.all) {
      throw Diagnostic.unsupported(
              operation.kind + " ALL of text that is compared without regard to case")
          .toException();
    }
    RelBuilder builder = PlanFactories.newBuilder(operation.getCluster());
    boolean union = operation.kind == SqlKind.UNION;
    ImmutableBitSet columns = ImmutableBitSet.range(RelNodes.width(operation));
    for (Ord<RelNode> side : Ord.zip(operation.getInputs())) {
      builder.push(side.e);
      if (!union) {
        builder.projectPlus(builder.alias(builder.literal(side.i), "side"));
      }
    }
    builder.union(true, operation.getInputs().size());
    text.declare(
        builder.peek(),
        columns.asList().stream()
            .map(field -> Optional.of(text.collationOf(field, operation)))
            .toList());
    builder.push(
        aggregate(
            LogicalAggregate.create(
                builder.peek(),
                List.of(),
                columns,
                null,
                union
                    ? List.of()
                    : Stream.of(SqlStdOperatorTable.MIN, SqlStdOperatorTable.MAX)
                        .map(
                            function ->
                                call(
                                    function,
                                    List.of(columns.length()),
                                    -1,
                                    false,
                                    builder.peek(),
                                    function.kind.lowerName + "_side"))
                        .toList())));
    if (!union) {
      RexNode last = builder.field("max_side");
      builder.filter(
          operation.kind == SqlKind.EXCEPT
              ? builder.equals(last, builder.literal(0))
              : builder.lessThan(builder.field("min_side"), last));
    }
    return RelNodes.conform(builder.build(), operation.getRowType());
  }
}
