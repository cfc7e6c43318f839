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

/** Aggregates over the frames that {@code Over} does not have, which counts only rows. */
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

  /** The plan, with the columns that have been added after its own. */
  RelNode plan() {
    return plan;
  }

  /** Totals the rows that tie, runs {@code Over} on the totals, and joins those back. */
  List<RexNode> byTotals(List<RexOver> functions, NodeComment comment) {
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
            "SQL's frame takes in all the rows that tie, and Over counts single rows. So total the ties first."));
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
            same(keys, RexUtil.shift(fields.subList(0, keys.size()), width)));
    comments.add(
        plan,
        NodeComment.saying("Give each row the result for its ties.").named("with_running_totals"));
    return RexUtil.shift(results, width);
  }

  /** Pairs each row with those of its frame, aggregates the pairs, and joins those back. */
  List<RexNode> byPairs(List<RexOver> functions, NodeComment comment) {
    WindowPlanner windows = new WindowPlanner(plan, comments, properties);
    RexNode id =
        windows.add(
            PigWindowSpec.whole(List.of(), List.of())
                .count(builder, SqlStdOperatorTable.ROW_NUMBER),
            comment.and(
                "Over has no such frame. So number the rows, and pair each with those of its frame."));
    RexNode place = windows.add(List.of(placeIn(spec.unit()))).get(0);
    RexNode ties =
        spec.unit() == PigWindowSpec.Unit.ROWS
                && (spec.exclusion() == RexWindowExclusion.EXCLUDE_GROUP
                    || spec.exclusion() == RexWindowExclusion.EXCLUDE_TIES)
            ? windows.add(List.of(placeIn(PigWindowSpec.Unit.RANGE))).get(0)
            : place;
    RelNode rows = windows.plan();
    int width = RelNodes.width(rows);
    List<RexNode> tests =
        new ArrayList<>(same(spec.partition(), RexUtil.shift(spec.partition(), width)));
    tests.add(within(spec.first(), true, place, rows));
    tests.add(within(spec.last(), false, place, rows));
    RexNode itself = builder.equals(RexUtil.shift(id, width), id);
    RexNode apart = builder.notEquals(RexUtil.shift(ties, width), ties);
    tests.add(
        switch (spec.exclusion()) {
          case EXCLUDE_NO_OTHER -> builder.literal(true);
          case EXCLUDE_CURRENT_ROW -> builder.not(itself);
          case EXCLUDE_GROUP -> apart;
          case EXCLUDE_TIES -> builder.or(apart, itself);
        });
    RelNode others = comments.name(RelNodes.project(rows, RelNodes.fields(rows)), "other_rows");
    builder.push(RelNodes.join(rows, others, JoinRelType.INNER, tests));
    List<RelBuilder.AggCall> calls = new ArrayList<>();
    for (RexOver over : functions) {
      RelBuilder.AggCall call =
          builder
              .aggregateCall(over.getAggOperator(), RexUtil.shift(over.getOperands(), width))
              .distinct(over.isDistinct());
      calls.add(
          over.getAggOperator() instanceof ReducibleAggregate
              ? call.sort(RexUtil.shift(place, width))
              : call);
    }
    RelNode frames =
        comments.add(
            builder.aggregate(builder.groupKey(id), calls).build(),
            NodeComment.saying("One group for each row's frame").named("per_frame"));
    plan =
        RelNodes.join(
            rows,
            frames,
            JoinRelType.LEFT,
            List.of(builder.equals(id, RexUtil.shift(RelNodes.fields(frames).get(0), width))));
    comments.add(
        plan,
        NodeComment.saying("Give each row the result for its frame, which may be empty.")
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

  private RexNode placeIn(PigWindowSpec.Unit unit) {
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

  /** That the second row of a pair is not beyond one bound of the first row's frame. */
  private RexNode within(RexWindowBound bound, boolean start, RexNode place, RelNode rows) {
    RexNode offset = bound.getOffset();
    int width = RelNodes.width(rows);
    if (bound.isUnbounded()) {
      return builder.literal(true);
    } else if (offset == null || spec.unit() != PigWindowSpec.Unit.RANGE) {
      return compare(
          RexUtil.shift(place, width),
          start,
          offset == null ? place : moved(place, bound.isFollowing(), offset));
    }
    RexNode key = spec.order().get(0).left;
    RexNode other = RexUtil.shift(key, width);
    boolean rising = !spec.order().get(0).getDirection().isDescending();
    RexNode near =
        compare(other, start == rising, moved(key, bound.isFollowing() == rising, offset));
    RexNode eitherNull = builder.or(builder.isNull(key), builder.isNull(other));
    return properties.neverNull(rows, key)
        ? near
        : builder.or(
            near, builder.and(eitherNull, compare(RexUtil.shift(place, width), start, place)));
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

  private List<RexNode> same(List<RexNode> left, List<RexNode> right) {
    return Streams.zip(
            left.stream(),
            right.stream(),
            (one, other) -> builder.call(SqlStdOperatorTable.IS_NOT_DISTINCT_FROM, one, other))
        .toList();
  }
}
