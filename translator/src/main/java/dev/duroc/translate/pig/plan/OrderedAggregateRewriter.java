package dev.duroc.translate.pig.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import dev.duroc.algebra.PlanFactories;
import dev.duroc.algebra.RelNodes;
import dev.duroc.sql.function.aggregate.ListAggregate;
import dev.duroc.sql.function.aggregate.ReducibleAggregate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.Util;

/**
 * Rewrites percentiles, MODE, MIN_BY and MAX_BY as plain aggregates over the results of window
 * functions.
 *
 * <pre>{@code
 * PERCENTILE_DISC(f) WITHIN GROUP (ORDER BY x)   =>   MIN(x) where ROW_NUMBER() >= f * COUNT(x)
 * }</pre>
 */
public final class OrderedAggregateRewriter {
  private static final ImmutableMap<ListAggregate, String> EXPLANATIONS =
      ImmutableMap.of(
          ListAggregate.PERCENTILE_CONT,
              "A percentile lies between two rows in order. Weigh each by how near it is; all others weigh 0.",
          ListAggregate.PERCENTILE_DISC,
              "A percentile is the first value at which the share of rows so far reaches the fraction.",
          ListAggregate.MODE, "The mode is the first value when the commonest come first.",
          ListAggregate.MIN_BY, "MIN_BY is the value of the first row in order.",
          ListAggregate.MAX_BY, "MAX_BY is the value of the first row in descending order.");

  private final Aggregate aggregate;
  private final RelBuilder builder;
  private final List<RexNode> fields;

  private OrderedAggregateRewriter(Aggregate aggregate) {
    this.aggregate = aggregate;
    this.builder = PlanFactories.newBuilder(aggregate.getCluster()).push(aggregate.getInput());
    this.fields = builder.fields();
  }

  /** Rewrites an aggregate, or returns it unchanged if it calls none of these functions. */
  static RelNode reduce(Aggregate aggregate, NodeComments comments) {
    OrderedAggregateRewriter reduction = new OrderedAggregateRewriter(aggregate);
    List<RexNode> columns = new ArrayList<>(reduction.fields);
    List<AggregateCall> calls = new ArrayList<>(aggregate.getAggCallList());
    Map<Integer, ListAggregate> reduced = new TreeMap<>();
    NodeComment explanations = NodeComment.NONE;
    for (int i = 0; i < calls.size(); i++) {
      AggregateCall call = calls.get(i);
      if (call.getAggregation() instanceof ReducibleAggregate named
          && named.definition() instanceof ListAggregate function
          && EXPLANATIONS.containsKey(function)
          && !takesFirstRow(call)
          && Aggregate.isSimple(aggregate)
          && !call.isDistinct()) {
        reduced.put(i, function);
        columns.add(reduction.argument(function, call));
        explanations = explanations.and(requireNonNull(EXPLANATIONS.get(function)));
      }
    }
    if (reduced.isEmpty()) {
      return withSeparatorsBelow(aggregate, comments);
    }
    if (aggregate.getInput() instanceof Project below) {
      // Other functions expect their constants, such as a separator, directly below the aggregate.
      IntStream.range(0, reduction.fields.size())
          .filter(i -> RexUtil.isLiteral(below.getProjects().get(i), /* allowCast= */ true))
          .forEach(i -> columns.set(i, below.getProjects().get(i)));
    }
    RelNode input = comments.add(RelNodes.project(aggregate.getInput(), columns), explanations);
    int next = reduction.fields.size();
    for (Map.Entry<Integer, ListAggregate> entry : reduced.entrySet()) {
      AggregateCall call = calls.get(entry.getKey());
      SqlAggFunction plain =
          entry.getValue() == ListAggregate.PERCENTILE_CONT
              ? SqlStdOperatorTable.SUM
              : isDescending(call) ? SqlStdOperatorTable.MAX : SqlStdOperatorTable.MIN;
      String name =
          call.getName() == null || call.getName().contains("$")
              ? entry.getValue().name().toLowerCase(Locale.ROOT)
              : call.getName();
      calls.set(
          entry.getKey(),
          AggregateCall.create(
              SqlParserPos.ZERO,
              plain,
              false,
              false,
              false,
              List.of(),
              List.of(next++),
              -1,
              null,
              RelCollations.EMPTY,
              aggregate.getGroupCount() == 0,
              input,
              null,
              name));
    }
    return comments.copy(
        aggregate, LogicalAggregate.create(input, List.of(), aggregate.getGroupSet(), null, calls));
  }

  /** Repeats the constants that a projection passes on, since STRING_AGG needs to see its own. */
  private static RelNode withSeparatorsBelow(Aggregate aggregate, NodeComments comments) {
    if (!(aggregate.getInput() instanceof Project top && top.getInput() instanceof Project below)) {
      return aggregate;
    }
    List<RexNode> columns = new ArrayList<>(top.getProjects());
    for (AggregateCall call : aggregate.getAggCallList()) {
      if (call.getAggregation().equals(ListAggregate.STRING_AGG.operator())
          && columns.get(call.getArgList().get(1)) instanceof RexInputRef passed
          && RexUtil.isLiteral(below.getProjects().get(passed.getIndex()), /* allowCast= */ true)) {
        columns.set(call.getArgList().get(1), below.getProjects().get(passed.getIndex()));
      }
    }
    if (columns.equals(top.getProjects())) {
      return aggregate;
    }
    RelNode input =
        comments.copy(top, top.copy(top.getTraitSet(), below, columns, top.getRowType()));
    return comments.copy(aggregate, aggregate.copy(aggregate.getTraitSet(), List.of(input)));
  }

  /** Whether a call is a MIN_BY or a MAX_BY that a nested LIMIT can answer, with no window. */
  public static boolean takesFirstRow(AggregateCall call) {
    return call.getAggregation().getName().matches("M(IN|AX)_BY")
        && !call.hasFilter()
        && !call.isDistinct()
        && (SqlTypeUtil.isNumeric(call.getType())
            || SqlTypeUtil.isCharacter(call.getType())
            || SqlTypeUtil.isDatetime(call.getType()));
  }

  private static boolean isDescending(AggregateCall call) {
    return call.getCollation().getFieldCollations().stream()
        .anyMatch(key -> key.direction.isDescending());
  }

  private RexNode argument(ListAggregate function, AggregateCall call) {
    RexBuilder rex = builder.getRexBuilder();
    RexNode included = call.hasFilter() ? fields.get(call.filterArg) : builder.literal(true);
    RexNode first = fields.get(call.getArgList().get(0));
    RexNode last = fields.get(Util.last(call.getArgList()));
    List<RexNode> keys = builder.fields(aggregate.getGroupSet());
    if (function == ListAggregate.MIN_BY || function == ListAggregate.MAX_BY) {
      RexNode key = RelNodes.nullUnless(included, last, rex);
      return RelNodes.nullUnless(
          builder.isNotNull(key),
          over(
              SqlStdOperatorTable.FIRST_VALUE,
              keys,
              List.of(sorted(key, function == ListAggregate.MAX_BY)),
              first),
          rex);
    }
    RexNode value = RelNodes.nullUnless(included, first, rex);
    RexNode order = sorted(value, isDescending(call));
    if (function == ListAggregate.MODE) {
      RexNode frequency =
          over(SqlStdOperatorTable.COUNT, RelNodes.concat(keys, List.of(value)), List.of(), value);
      return over(
          SqlStdOperatorTable.FIRST_VALUE, keys, List.of(sorted(frequency, true), order), value);
    }
    RexNode one = builder.literal(1);
    RexNode number = over(SqlStdOperatorTable.ROW_NUMBER, keys, List.of(order));
    RexNode count = over(SqlStdOperatorTable.COUNT, keys, List.of(), value);
    if (function == ListAggregate.PERCENTILE_DISC) {
      return RelNodes.nullUnless(
          builder.greaterThanOrEqual(number, doubleCall(SqlStdOperatorTable.MULTIPLY, last, count)),
          value,
          rex);
    }
    RexNode position =
        doubleCall(
            SqlStdOperatorTable.PLUS,
            doubleCall(
                SqlStdOperatorTable.MULTIPLY,
                last,
                builder.call(SqlStdOperatorTable.MINUS, count, one)),
            one);
    RexNode distance =
        doubleCall(
            SqlStdOperatorTable.ABS, doubleCall(SqlStdOperatorTable.MINUS, number, position));
    return RelNodes.nullUnless(
        builder.lessThan(distance, one),
        doubleCall(
            SqlStdOperatorTable.MULTIPLY,
            value,
            doubleCall(SqlStdOperatorTable.MINUS, one, distance)),
        rex);
  }

  private RexNode sorted(RexNode key, boolean descending) {
    return builder.nullsLast(descending ? builder.desc(key) : key);
  }

  private RexNode over(
      SqlAggFunction function, List<RexNode> partition, List<RexNode> order, RexNode... operands) {
    return builder
        .aggregateCall(function, operands)
        .over()
        .partitionBy(partition)
        .orderBy(order)
        .rowsUnbounded()
        .toRex();
  }

  private RexNode doubleCall(SqlOperator operator, RexNode... operands) {
    RelDataTypeFactory types = builder.getTypeFactory();
    return builder
        .getRexBuilder()
        .makeCall(
            types.createTypeWithNullability(types.createSqlType(SqlTypeName.DOUBLE), true),
            operator,
            List.of(operands));
  }
}
