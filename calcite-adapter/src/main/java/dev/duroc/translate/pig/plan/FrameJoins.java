package dev.duroc.translate.pig.plan;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.duroc.algebra.Algebra;
import dev.duroc.algebra.Plans;
import dev.duroc.optimize.subquery.Correlation;
import dev.duroc.sql.function.aggregate.NamedAggregate;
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
final class FrameJoins {
  private final Frame frame;
  private final Captions captions;
  private final Facts facts;
  private final RelBuilder builder;
  private RelNode plan;

  FrameJoins(RelNode plan, Frame frame, Captions captions, Facts facts) {
    this.plan = plan;
    this.frame = frame;
    this.captions = captions;
    this.facts = facts;
    this.builder = Algebra.newBuilder(plan.getCluster());
  }

  /** The plan, with the columns that have been added after its own. */
  RelNode plan() {
    return plan;
  }

  /** Totals the rows that tie, runs {@code Over} on the totals, and joins those back. */
  List<RexNode> byTotals(List<RexOver> functions, Caption caption) {
    List<RexNode> keys = frame.keys().stream().distinct().toList();
    List<RexNode> arguments =
        functions.stream().flatMap(over -> over.getOperands().stream()).toList();
    builder.push(Plans.project(plan, Plans.concat(keys, arguments)));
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
    captions.add(
        totals,
        caption.and(
            "SQL's frame takes in all the rows that tie, and Over counts single rows. So total the ties first."));
    List<RexNode> fields = Plans.fields(totals);
    Frame rows =
        frame.inRows(
            frame.partition().stream().map(key -> fields.get(keys.indexOf(key))).toList(),
            frame.order().stream()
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
    WindowPlanning windows = new WindowPlanning(totals, captions, facts);
    List<RexNode> results = windows.add(running);
    int width = Plans.width(plan);
    plan =
        Plans.join(
            plan,
            windows.plan(),
            JoinRelType.INNER,
            same(keys, RexUtil.shift(fields.subList(0, keys.size()), width)));
    captions.add(
        plan,
        Caption.saying("Give each row the result for its ties.").named("with_running_totals"));
    return RexUtil.shift(results, width);
  }

  /** Pairs each row with those of its frame, aggregates the pairs, and joins those back. */
  List<RexNode> byPairs(List<RexOver> functions, Caption caption) {
    WindowPlanning windows = new WindowPlanning(plan, captions, facts);
    RexNode id =
        windows.add(
            Frame.whole(List.of(), List.of()).count(builder, SqlStdOperatorTable.ROW_NUMBER),
            caption.and(
                "Over has no such frame. So number the rows, and pair each with those of its frame."));
    RexNode place = windows.add(List.of(placeIn(frame.unit()))).get(0);
    RexNode ties =
        frame.unit() == Frame.Unit.ROWS
                && (frame.exclusion() == RexWindowExclusion.EXCLUDE_GROUP
                    || frame.exclusion() == RexWindowExclusion.EXCLUDE_TIES)
            ? windows.add(List.of(placeIn(Frame.Unit.RANGE))).get(0)
            : place;
    RelNode rows = windows.plan();
    int width = Plans.width(rows);
    List<RexNode> tests =
        new ArrayList<>(same(frame.partition(), RexUtil.shift(frame.partition(), width)));
    tests.add(within(frame.first(), true, place, rows));
    tests.add(within(frame.last(), false, place, rows));
    RexNode itself = builder.equals(RexUtil.shift(id, width), id);
    RexNode apart = builder.notEquals(RexUtil.shift(ties, width), ties);
    tests.add(
        switch (frame.exclusion()) {
          case EXCLUDE_NO_OTHER -> builder.literal(true);
          case EXCLUDE_CURRENT_ROW -> builder.not(itself);
          case EXCLUDE_GROUP -> apart;
          case EXCLUDE_TIES -> builder.or(apart, itself);
        });
    RelNode others = captions.name(Plans.project(rows, Plans.fields(rows)), "other_rows");
    builder.push(Plans.join(rows, others, JoinRelType.INNER, tests));
    List<RelBuilder.AggCall> calls = new ArrayList<>();
    for (RexOver over : functions) {
      RelBuilder.AggCall call =
          builder
              .aggregateCall(over.getAggOperator(), RexUtil.shift(over.getOperands(), width))
              .distinct(over.isDistinct());
      calls.add(
          over.getAggOperator() instanceof NamedAggregate
              ? call.sort(RexUtil.shift(place, width))
              : call);
    }
    RelNode frames =
        captions.add(
            builder.aggregate(builder.groupKey(id), calls).build(),
            Caption.saying("One group for each row's frame").named("per_frame"));
    plan =
        Plans.join(
            rows,
            frames,
            JoinRelType.LEFT,
            List.of(builder.equals(id, RexUtil.shift(Plans.fields(frames).get(0), width))));
    captions.add(
        plan,
        Caption.saying("Give each row the result for its frame, which may be empty.")
            .named("with_frames"));
    return Streams.zip(
            functions.stream(),
            Util.skip(Plans.fields(plan), width + 1).stream(),
            (over, result) ->
                over.isA(SqlKind.COUNT)
                    ? Correlation.orZero(result, builder.getRexBuilder())
                    : result)
        .toList();
  }

  private RexNode placeIn(Frame.Unit unit) {
    if (unit != Frame.Unit.ROWS && frame.order().isEmpty()) {
      return builder.literal(1);
    }
    return frame
        .whole()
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
    int width = Plans.width(rows);
    if (bound.isUnbounded()) {
      return builder.literal(true);
    } else if (offset == null || frame.unit() != Frame.Unit.RANGE) {
      return compare(
          RexUtil.shift(place, width),
          start,
          offset == null ? place : moved(place, bound.isFollowing(), offset));
    }
    RexNode key = frame.order().get(0).left;
    RexNode other = RexUtil.shift(key, width);
    boolean rising = !frame.order().get(0).getDirection().isDescending();
    RexNode near =
        compare(other, start == rising, moved(key, bound.isFollowing() == rising, offset));
    RexNode eitherNull = builder.or(builder.isNull(key), builder.isNull(other));
    return facts.neverNull(rows, key)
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
