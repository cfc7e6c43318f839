package dev.duroc.latin.lower;

import static dev.duroc.builtin.type.PigType.BOOLEAN;
import static dev.duroc.latin.plan.BagPipeline.Kind.DISTINCT;
import static dev.duroc.latin.plan.BagPipeline.Kind.FILTER;
import static dev.duroc.latin.plan.BagPipeline.Kind.PROJECT;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.GroupKeySort;
import dev.duroc.builtin.BagAggregate;
import dev.duroc.builtin.PigCasts;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.latin.plan.BagPipeline;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.plan.BoundRelation;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/**
 * Lowers a GROUP whose bag is read only by aggregate functions to an Aggregate, so that the bag is
 * never materialised.
 *
 * <pre>{@code
 * g = GROUP sales BY shop;                       Project(shop, n)
 * t = FOREACH g {                                  GroupKeySort
 *   big = FILTER sales BY qty > 5;         =>        Aggregate(shop, n = COUNT(id) FILTER big)
 *   GENERATE group, COUNT(big);                        Project(shop, id, big = qty > 5)
 * };
 * }</pre>
 */
final class GroupAggregateFusion {
  /**
   * A bag expressed over the rows of the GROUP's input: {@code tuple} for each row that passes
   * {@code filter}.
   */
  private record Tuples(RexNode tuple, @Nullable RexNode filter, boolean distinct) {}

  private final BoundRelation grouped;
  private final BoundOperator.Group group;
  private final BoundExpression bag;

  GroupAggregateFusion(BoundRelation grouped, BoundOperator.Group group) {
    this.grouped = grouped;
    this.group = group;
    this.bag = new BoundExpression.FieldAccess(grouped.row(), 1);
  }

  /**
   * Returns the fused plan over which {@code outputs} are evaluated, or empty if they need the bag.
   */
  Optional<LoweredRelation> fuse(RelationLowering lowering, List<BoundExpression> outputs) {
    Set<BoundExpression> bagAggregates = new LinkedHashSet<>();
    if (group.inputs().size() > 1
        || !outputs.stream().allMatch(expression -> needsNoBag(expression, bagAggregates))) {
      return Optional.empty();
    }
    // The DISTINCT rewrite aggregates twice, which the optimiser cannot do with a UDF.
    if (bagAggregates.stream().anyMatch(BoundExpression.Algebraic.class::isInstance)
        && bagAggregates.stream()
            .anyMatch(bagAggregate -> pipeline(bagAggregate.operands().get(0)).has(DISTINCT))) {
      return Optional.empty();
    }
    BoundOperator.Keyed keyed = group.inputs().get(0);
    LoweredRelation input =
        lowering.lowerInput(
            keyed.input(),
            ImmutableList.<BoundExpression>builder()
                .addAll(keyed.keys())
                .addAll(bagAggregates)
                .build());
    AggregateBuilder aggregates =
        new AggregateBuilder(input.plan(), input.expressions().lower(keyed.keys()));
    Map<BoundExpression, RexNode> results = new HashMap<>();
    for (BoundExpression bagAggregate : bagAggregates) {
      results.put(
          bagAggregate,
          bagAggregate instanceof BoundExpression.Algebraic call
              ? aggregateAlgebraic(call, input.expressions(), aggregates)
              : aggregate(
                  (BoundExpression.Aggregate) bagAggregate, input.expressions(), aggregates));
    }
    RelNode plan = new GroupKeySort(aggregates.build(), keyed.keys().size());
    BoundExpression key = new BoundExpression.FieldAccess(grouped.row(), 0);
    List<RexNode> keys = LoweredRelation.columns(plan).subList(0, keyed.keys().size());
    results.put(key, group.composite() ? input.expressions().row(key.type(), keys) : keys.get(0));
    return Optional.of(
        new LoweredRelation(
            plan,
            new ExpressionLowering(
                plan.getCluster().getRexBuilder(),
                expression ->
                    expression instanceof BoundExpression.Apply ? null : results.get(expression))));
  }

  private boolean needsNoBag(BoundExpression expression, Set<BoundExpression> bagAggregates) {
    if ((expression instanceof BoundExpression.Aggregate bagAggregate
            && isStreamable(bagAggregate.bag()))
        || (expression instanceof BoundExpression.Algebraic call
            && isStreamable(call.bag())
            && keepsAllTuples(call.bag()))) {
      bagAggregates.add(expression);
      return true;
    }
    return expression.equals(new BoundExpression.FieldAccess(grouped.row(), 0))
        || (!expression.equals(grouped.row())
            && expression.operands().stream()
                .allMatch(operand -> needsNoBag(operand, bagAggregates)));
  }

  /** Whether a bag's tuples can be computed one at a time from the rows of the GROUP's input. */
  private boolean isStreamable(BoundExpression expression) {
    BagPipeline pipeline = pipeline(expression);
    boolean distinct = false;
    for (BagPipeline.Step step : pipeline.steps()) {
      if (step.kind() == DISTINCT) {
        distinct = true;
        continue;
      }
      BoundExpression.Lambda lambda = step.lambda();
      if (lambda.contains(
              part -> readsAnotherRow(part, lambda) || ExpressionLowering.isRandom(part))
          || (step.kind() == PROJECT && distinct && !keepsTheOnlyField(lambda))) {
        return false;
      }
    }
    return pipeline.source().equals(bag);
  }

  /** Whether no tuple is dropped. Pig never calls an algebraic UDF's steps on an emptied group. */
  private static boolean keepsAllTuples(BoundExpression source) {
    return pipeline(source).steps().stream().allMatch(step -> step.kind() == PROJECT);
  }

  private static BagPipeline pipeline(BoundExpression bag) {
    return BagPipeline.of(bag, Set.of(PROJECT, FILTER, DISTINCT));
  }

  private static boolean readsAnotherRow(BoundExpression part, BoundExpression.Lambda lambda) {
    return part instanceof BoundExpression.Row row
        && !row.equals(lambda.row())
        && !lambda.contains(
            inner -> inner instanceof BoundExpression.Lambda loop && loop.row().equals(row));
  }

  /** Any other projection could make two distinct tuples equal. */
  private static boolean keepsTheOnlyField(BoundExpression.Lambda lambda) {
    Schema fields = lambda.row().type().fields();
    return fields != null
        && fields.size() == 1
        && lambda.type().fields() != null
        && lambda
            .body()
            .operands()
            .equals(List.of(new BoundExpression.FieldAccess(lambda.row(), 0)));
  }

  private Tuples tuples(BoundExpression source, ExpressionLowering expressions) {
    BagPipeline pipeline = pipeline(source);
    RexNode tuple = expressions.lower(group.inputs().get(0).input().row());
    RexNode filter = null;
    for (BagPipeline.Step step : pipeline.steps()) {
      if (step.kind() != DISTINCT) {
        RexNode body = expressions.with(step.lambda().row(), tuple).lower(step.lambda().body());
        if (step.kind() == PROJECT) {
          tuple = body;
        } else {
          filter = conjunction(expressions, filter, body);
        }
      }
    }
    return new Tuples(tuple, filter, pipeline.has(DISTINCT));
  }

  private static RexNode conjunction(
      ExpressionLowering expressions, @Nullable RexNode first, RexNode second) {
    return expressions.apply(
        SqlStdOperatorTable.IS_TRUE,
        BOOLEAN,
        List.of(
            first == null
                ? second
                : expressions.apply(SqlStdOperatorTable.AND, BOOLEAN, List.of(first, second))));
  }

  private RexNode aggregateAlgebraic(
      BoundExpression.Algebraic call, ExpressionLowering expressions, AggregateBuilder aggregates) {
    RexNode tuple = tuples(call.bag(), expressions).tuple;
    RexNode partial = expressions.apply(call.steps().first(), PigType.TUPLE, List.of(tuple));
    RexNode merged = aggregates.call(call.steps().merge(), partial, false, null);
    return expressions.apply(call.steps().last(), call.type(), List.of(merged));
  }

  private RexNode aggregate(
      BoundExpression.Aggregate bagAggregate,
      ExpressionLowering expressions,
      AggregateBuilder aggregates) {
    Tuples tuples = tuples(bagAggregate.bag(), expressions);
    RexNode filter = tuples.filter;
    boolean distinct = tuples.distinct;
    BoundExpression first =
        new BoundExpression.FieldAccess(BoundExpression.Row.in(bagAggregate.bag()), 0);
    RexNode value = onlyIf(expressions, filter, expressions.field(tuples.tuple, 0), first.type());
    boolean singleField =
        expressions.columns(tuples.tuple).size() == 1 && tuples.tuple.getType().isStruct();
    if (bagAggregate.function().isCount()
        && distinct
        && (bagAggregate.function() == BagAggregate.COUNT_STAR || !singleField)) {
      RexNode counted =
          bagAggregate.function() == BagAggregate.COUNT_STAR
              ? filter
              : conjunction(
                  expressions,
                  filter,
                  expressions.apply(SqlStdOperatorTable.IS_NOT_NULL, BOOLEAN, List.of(value)));
      return aggregates.count(
          onlyIf(expressions, filter, tuples.tuple, bagAggregate.bag().type().element()),
          true,
          counted);
    }
    return switch (bagAggregate.function()) {
      case COUNT_STAR -> aggregates.count(null, false, filter);
      case COUNT -> aggregates.count(value, distinct, filter);
      case MIN -> {
        RexNode least = aggregates.call(SqlStdOperatorTable.MIN, value, false, filter);
        boolean real =
            bagAggregate.kind() == TypeKind.FLOAT || bagAggregate.kind() == TypeKind.DOUBLE;
        yield real
            ? expressions.apply(
                BagAggregate.LEAST,
                bagAggregate.type(),
                List.of(least, aggregates.call(SqlStdOperatorTable.MAX, value, false, filter)))
            : least;
      }
      case MAX -> aggregates.call(SqlStdOperatorTable.MAX, value, false, filter);
      case SUM -> sum(expressions, aggregates, tuples, value, first.type());
      case AVG ->
          expressions.apply(
              BagAggregate.MEAN,
              bagAggregate.type(),
              List.of(
                  sum(expressions, aggregates, tuples, value, first.type()),
                  aggregates.count(value, distinct, filter)));
    };
  }

  private static RexNode sum(
      ExpressionLowering expressions,
      AggregateBuilder aggregates,
      Tuples tuples,
      RexNode value,
      PigType type) {
    PigType total = BagAggregate.SUM.resultType(type.kind()).orElseThrow();
    if (total.is(TypeKind.LONG)) {
      return aggregates.uncheckedSum(value, total, tuples.distinct, tuples.filter);
    }
    RexNode wide =
        type.equals(total)
            ? value
            : expressions.apply(PigCasts.operator(type, total), total, List.of(value));
    return total.is(TypeKind.DOUBLE)
        ? aggregates.uncheckedSum(wide, total, tuples.distinct, tuples.filter)
        : aggregates.call(SqlStdOperatorTable.SUM, wide, tuples.distinct, tuples.filter);
  }

  /**
   * Evaluates {@code value} only if the filter passes, since a nested FILTER may guard a function
   * that would fail on the other rows.
   */
  private static RexNode onlyIf(
      ExpressionLowering expressions, @Nullable RexNode filter, RexNode value, PigType type) {
    return filter == null || value instanceof RexInputRef
        ? value
        : expressions.apply(
            SqlStdOperatorTable.CASE,
            type,
            List.of(filter, value, expressions.lower(new BoundExpression.Constant(null, type))));
  }
}
