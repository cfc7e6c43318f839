package dev.duroc.sql.dialect;

import com.google.common.collect.Lists;
import dev.duroc.algebra.KeyedInput;
import dev.duroc.algebra.PlanFactories;
import dev.duroc.algebra.RelNodes;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.dialect.Collation;
import dev.duroc.sql.function.aggregate.ListAggregate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * Makes sorts, aggregates and set operations work on the collation keys of strings. A group shows
 * one of its spellings.
 */
record CollatedOperators(CollatedExpressions text) {
  RelNode rewrite(RelNode node) {
    if (node instanceof Sort sort) {
      KeyedInput input = keyed(sort.getInput());
      return input.sort(sort, keysOf(sort.getCollation(), input));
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

  private KeyedInput keyed(RelNode input) {
    return new KeyedInput(
        input, field -> text.key(field, text.collationOf(field.getIndex(), input)));
  }

  private RelCollation keysOf(RelCollation order, KeyedInput input) {
    return RelCollations.of(
        order.getFieldCollations().stream()
            .map(
                key ->
                    key.withFieldIndex(input.add(text.sortKey(key.getFieldIndex(), input.input()))))
            .toList());
  }

  private RelNode aggregate(Aggregate aggregate) {
    KeyedInput input = keyed(aggregate.getInput());
    List<Integer> keys = aggregate.getGroupSet().asList().stream().map(input::keyOf).toList();
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateCall call : aggregate.getAggCallList()) {
      calls.add(
          collated(
              call,
              input,
              Aggregate.isSimple(aggregate) ? keys : List.of(),
              aggregate.hasEmptyGroup()));
    }
    return input.aggregate(aggregate, calls);
  }

  private AggregateCall collated(
      AggregateCall call, KeyedInput input, List<Integer> groups, boolean mayBeEmpty) {
    SqlKind kind = call.getAggregation().getKind();
    List<Integer> arguments = call.getArgList();
    if ((kind == SqlKind.MIN || kind == SqlKind.MAX)
        && input.keyOf(arguments.get(0)) != arguments.get(0)) {
      return RelNodes.aggregateCall(
          ListAggregate.valueOf(kind + "_BY").operator(),
          List.of(arguments.get(0), input.keyOf(arguments.get(0))),
          call.filterArg,
          mayBeEmpty,
          input.plan(),
          call.getName());
    } else if (kind == SqlKind.COUNT && call.isDistinct()) {
      return call.withArgList(arguments.stream().map(input::keyOf).toList());
    }
    List<Integer> values =
        call.isDistinct()
            ? RelNodes.concat(
                List.of(spellingOf(arguments.get(0), groups, input)), Util.skip(arguments))
            : arguments;
    return call.withArgList(values).withCollation(keysOf(call.getCollation(), input));
  }

  /**
   * A field that has one spelling for all the values of a field that are equal, within each group.
   */
  private static int spellingOf(int field, List<Integer> groups, KeyedInput input) {
    if (input.keyOf(field) == field) {
      return field;
    }
    return input.add(
        PlanFactories.newBuilder(input.input().getCluster())
            .push(input.input())
            .min(input.field(field))
            .over()
            .partitionBy(
                Lists.transform(RelNodes.concat(groups, List.of(input.keyOf(field))), input::field))
            .rowsUnbounded()
            .toRex());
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
                                RelNodes.aggregateCall(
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
