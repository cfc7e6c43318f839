package dev.duroc.translate.pig.plan;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.duroc.algebra.PlanFactories;
import dev.duroc.algebra.RelNodes;
import dev.duroc.optimize.subquery.CorrelationContext;
import dev.duroc.sql.function.aggregate.ReducibleAggregate;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * Uses joins to compute window aggregates over frames that {@code Over} does not support, since it
 * counts only rows.
 */
final class WindowFrameJoinRewriter {
  private final PigWindowSpec spec;
  private final NodeComments comments;
  private final PlanProperties properties;
  private final RelBuilder builder;
  private RelNode plan;

  WindowFrameJoinRewriter(
      RelNode plan, PigWindowSpec spec, NodeComments comments, PlanProperties properties) {
    this.plan = plan;
    this.spec = spec;
    this.comments = comments;
    this.properties = properties;
    this.builder = PlanFactories.newBuilder(plan.getCluster());
  }

  /** The plan, with the added columns after its original ones. */
  RelNode plan() {
    return plan;
  }

  /** Aggregates each peer group, runs {@code Over} on those totals, and joins the results back. */
  List<RexNode> viaPeerTotals(List<RexOver> functions, NodeComment comment) {
    List<RexNode> keys = spec.keys().stream().distinct().toList();
    List<RexNode> arguments =
        functions.stream().flatMap(over -> over.getOperands().stream()).toList();
    builder.push(RelNodes.project(plan, RelNodes.concat(keys, arguments)));
    List<RelBuilder.AggCall> calls = new ArrayList<>();
    for (RexOver over : functions) {
      calls.add(
          builder.aggregateCall(
              over.getAggOperator(),
              Lists.transform(
                  over.getOperands(),
                  operand -> builder.field(keys.size() + arguments.indexOf(operand)))));
    }
    RelNode totals =
        builder.aggregate(builder.groupKey(ImmutableBitSet.range(keys.size())), calls).build();
    comments.add(
        totals,
        comment.and(
            "SQL's frame includes all the rows that tie, and Over counts single rows. So total the ties first."));
    List<RexNode> fields = RelNodes.fields(totals);
    PigWindowSpec rows =
        spec.inRows(
            spec.partition().stream().map(key -> fields.get(keys.indexOf(key))).toList(),
            spec.order().stream()
                .map(key -> new RexFieldCollation(fields.get(keys.indexOf(key.left)), key.right))
                .toList());
    List<RexNode> running = new ArrayList<>();
    for (RexOver over : functions) {
      SqlAggFunction function =
          over.isA(SqlKind.COUNT) ? SqlStdOperatorTable.SUM : over.getAggOperator();
      running.add(
          rows.apply(
              builder,
              function,
              over.getType(),
              false,
              List.of(fields.get(keys.size() + running.size()))));
    }
    WindowPlanner windows = new WindowPlanner(totals, comments, properties);
    List<RexNode> results = windows.add(running);
    int width = RelNodes.width(plan);
    plan =
        RelNodes.join(
            plan,
            windows.plan(),
            JoinRelType.INNER,
            notDistinct(keys, RexUtil.shift(fields.subList(0, keys.size()), width)));
    comments.add(
        plan,
        NodeComment.of("Give each row the result for its ties.").named("with_running_totals"));
    return RexUtil.shift(results, width);
  }

  /** Joins each row to the rows of its frame, aggregates the pairs, and joins the results back. */
  List<RexNode> viaSelfJoin(List<RexOver> functions, NodeComment comment) {
    WindowPlanner windows = new WindowPlanner(plan, comments, properties);
    RexNode id =
        windows.add(
            PigWindowSpec.whole(List.of(), List.of())
                .count(builder, SqlStdOperatorTable.ROW_NUMBER),
            comment.and(
                "Over has no such frame. So number the rows, and pair each with those of its frame."));
    RexNode position = windows.add(List.of(positionIn(spec.unit()))).get(0);
    RexNode ties =
        spec.unit() == PigWindowSpec.Unit.ROWS
                && (spec.exclusion() == RexWindowExclusion.EXCLUDE_GROUP
                    || spec.exclusion() == RexWindowExclusion.EXCLUDE_TIES)
            ? windows.add(List.of(positionIn(PigWindowSpec.Unit.RANGE))).get(0)
            : position;
    RelNode rows = windows.plan();
    int width = RelNodes.width(rows);
    List<RexNode> predicates =
        new ArrayList<>(notDistinct(spec.partition(), RexUtil.shift(spec.partition(), width)));
    predicates.add(within(spec.first(), true, position, rows));
    predicates.add(within(spec.last(), false, position, rows));
    RexNode sameRow = builder.equals(RexUtil.shift(id, width), id);
    RexNode notPeers = builder.notEquals(RexUtil.shift(ties, width), ties);
    predicates.add(
        switch (spec.exclusion()) {
          case EXCLUDE_NO_OTHER -> builder.literal(true);
          case EXCLUDE_CURRENT_ROW -> builder.not(sameRow);
          case EXCLUDE_GROUP -> notPeers;
          case EXCLUDE_TIES -> builder.or(notPeers, sameRow);
        });
    RelNode others = comments.name(RelNodes.project(rows, RelNodes.fields(rows)), "other_rows");
    builder.push(RelNodes.join(rows, others, JoinRelType.INNER, predicates));
    List<RelBuilder.AggCall> calls = new ArrayList<>();
    for (RexOver over : functions) {
      RelBuilder.AggCall call =
          builder
              .aggregateCall(over.getAggOperator(), RexUtil.shift(over.getOperands(), width))
              .distinct(over.isDistinct());
      calls.add(
          over.getAggOperator() instanceof ReducibleAggregate
              ? call.sort(RexUtil.shift(position, width))
              : call);
    }
    RelNode frames =
        comments.add(
            builder.aggregate(builder.groupKey(id), calls).build(),
            NodeComment.of("One group for each row's frame").named("per_frame"));
    plan =
        RelNodes.join(
            rows,
            frames,
            JoinRelType.LEFT,
            List.of(builder.equals(id, RexUtil.shift(RelNodes.fields(frames).get(0), width))));
    comments.add(
        plan,
        NodeComment.of("Give each row the result for its frame, which may be empty.")
            .named("with_frames"));
    return Streams.zip(
            functions.stream(),
            Util.skip(RelNodes.fields(plan), width + 1).stream(),
            (over, result) ->
                over.isA(SqlKind.COUNT)
                    ? CorrelationContext.orZero(result, builder.getRexBuilder())
                    : result)
        .toList();
  }

  private RexNode positionIn(PigWindowSpec.Unit unit) {
    if (unit != PigWindowSpec.Unit.ROWS && spec.order().isEmpty()) {
      return builder.literal(1);
    }
    return spec.whole()
        .count(
            builder,
            switch (unit) {
              case ROWS -> SqlStdOperatorTable.ROW_NUMBER;
              case GROUPS -> SqlStdOperatorTable.DENSE_RANK;
              case RANGE -> SqlStdOperatorTable.RANK;
            });
  }

  /** A condition that the second row of a pair is within one bound of the first row's frame. */
  private RexNode within(RexWindowBound bound, boolean start, RexNode position, RelNode rows) {
    RexNode offset = bound.getOffset();
    int width = RelNodes.width(rows);
    if (bound.isUnbounded()) {
      return builder.literal(true);
    } else if (offset == null || spec.unit() != PigWindowSpec.Unit.RANGE) {
      return compare(
          RexUtil.shift(position, width),
          start,
          offset == null ? position : moved(position, bound.isFollowing(), offset));
    }
    RexNode key = spec.order().get(0).left;
    RexNode other = RexUtil.shift(key, width);
    boolean ascending = !spec.order().get(0).getDirection().isDescending();
    RexNode near =
        compare(other, start == ascending, moved(key, bound.isFollowing() == ascending, offset));
    RexNode eitherNull = builder.or(builder.isNull(key), builder.isNull(other));
    return properties.neverNull(rows, key)
        ? near
        : builder.or(
            near,
            builder.and(eitherNull, compare(RexUtil.shift(position, width), start, position)));
  }

  private RexNode compare(RexNode value, boolean atLeast, RexNode limit) {
    return atLeast
        ? builder.greaterThanOrEqual(value, limit)
        : builder.lessThanOrEqual(value, limit);
  }

  private RexNode moved(RexNode value, boolean up, RexNode offset) {
    SqlOperator operator = up ? SqlStdOperatorTable.PLUS : SqlStdOperatorTable.MINUS;
    return SqlTypeUtil.isDatetime(value.getType())
        ? builder.getRexBuilder().makeCall(value.getType(), operator, List.of(value, offset))
        : builder.call(operator, value, offset);
  }

  private List<RexNode> notDistinct(List<RexNode> left, List<RexNode> right) {
    return Streams.zip(
            left.stream(),
            right.stream(),
            (one, other) -> builder.call(SqlStdOperatorTable.IS_NOT_DISTINCT_FROM, one, other))
        .toList();
  }
}
