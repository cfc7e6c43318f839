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
 * Lowers a GROUP whose bag is read only by aggregate functions to an Aggregate, which builds none.
 *
 * <pre>{@code
 * g = GROUP sales BY shop;                       Project(shop, n)
 * t = FOREACH g {                                  GroupOrder
 *   big = FILTER sales BY qty > 5;         =>        Aggregate(shop, n = COUNT(id) FILTER big)
 *   GENERATE group, COUNT(big);                        Project(shop, id, big = qty > 5)
 * };
 * }</pre>
 */
final class GroupAggregateFusion {
  /** The tuples of a bag as rows of the GROUP's input: {@code tuple} for those that are kept. */
  private record Tuples(RexNode tuple, @Nullable RexNode kept, boolean distinct) {}

  private final BoundRelation grouped;
  private final BoundOperator.Group group;
  private final BoundExpression bag;

  GroupAggregateFusion(BoundRelation grouped, BoundOperator.Group group) {
    this.grouped = grouped;
    this.group = group;
    this.bag = new BoundExpression.Get(grouped.row(), 1);
  }

  /** The frame in which {@code terms} read the groups, if they need no bag. */
  Optional<LoweredRelation> fuse(RelationLowering lowering, List<BoundExpression> terms) {
    Set<BoundExpression> folds = new LinkedHashSet<>();
    if (group.inputs().size() > 1
        || !terms.stream().allMatch(expression -> needsNoBag(expression, folds))) {
      return Optional.empty();
    }
    // The rule for DISTINCT folds twice, which the optimiser cannot do with a user's function.
    if (folds.stream().anyMatch(BoundExpression.Algebraic.class::isInstance)
        && folds.stream().anyMatch(fold -> pipeline(fold.operands().get(0)).has(DISTINCT))) {
      return Optional.empty();
    }
    BoundOperator.Keyed keyed = group.inputs().get(0);
    LoweredRelation input =
        lowering.frame(
            keyed.input(),
            ImmutableList.<BoundExpression>builder().addAll(keyed.keys()).addAll(folds).build());
    AggregateBuilder aggregates =
        new AggregateBuilder(input.plan(), input.expressions().lower(keyed.keys()));
    Map<BoundExpression, RexNode> results = new HashMap<>();
    for (BoundExpression fold : folds) {
      results.put(
          fold,
          fold instanceof BoundExpression.Algebraic call
              ? inSteps(call, input.expressions(), aggregates)
              : aggregate((BoundExpression.Fold) fold, input.expressions(), aggregates));
    }
    RelNode plan = new GroupKeySort(aggregates.build(), keyed.keys().size());
    BoundExpression key = new BoundExpression.Get(grouped.row(), 0);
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

  private boolean needsNoBag(BoundExpression expression, Set<BoundExpression> folds) {
    if ((expression instanceof BoundExpression.Fold fold && streams(fold.bag()))
        || (expression instanceof BoundExpression.Algebraic call
            && streams(call.bag())
            && keepsAll(call.bag()))) {
      folds.add(expression);
      return true;
    }
    return expression.equals(new BoundExpression.Get(grouped.row(), 0))
        || (!expression.equals(grouped.row())
            && expression.operands().stream().allMatch(operand -> needsNoBag(operand, folds)));
  }

  /** Whether a bag's tuples can be computed one at a time from the rows of the GROUP's input. */
  private boolean streams(BoundExpression expression) {
    BagPipeline pipeline = pipeline(expression);
    boolean distinct = false;
    for (BagPipeline.Step step : pipeline.steps()) {
      if (step.kind() == DISTINCT) {
        distinct = true;
        continue;
      }
      BoundExpression.Each each = step.each();
      if (each.contains(part -> readsAnotherRow(part, each) || ExpressionLowering.isRandom(part))
          || (step.kind() == PROJECT && distinct && !keepsTheOnlyField(each))) {
        return false;
      }
    }
    return pipeline.source().equals(bag);
  }

  /** Whether no tuple is dropped. Pig never calls an algebraic UDF's steps on an emptied group. */
  private static boolean keepsAll(BoundExpression source) {
    return pipeline(source).steps().stream().allMatch(step -> step.kind() == PROJECT);
  }

  private static BagPipeline pipeline(BoundExpression bag) {
    return BagPipeline.of(bag, Set.of(PROJECT, FILTER, DISTINCT));
  }

  private static boolean readsAnotherRow(BoundExpression part, BoundExpression.Each each) {
    return part instanceof BoundExpression.Row row
        && !row.equals(each.row())
        && !each.contains(
            inner -> inner instanceof BoundExpression.Each loop && loop.row().equals(row));
  }

  /** Any other projection of different tuples could make two of them the same. */
  private static boolean keepsTheOnlyField(BoundExpression.Each each) {
    Schema fields = each.row().type().fields();
    return fields != null
        && fields.size() == 1
        && each.type().fields() != null
        && each.body().operands().equals(List.of(new BoundExpression.Get(each.row(), 0)));
  }

  private Tuples tuples(BoundExpression source, ExpressionLowering expressions) {
    BagPipeline pipeline = pipeline(source);
    RexNode tuple = expressions.lower(group.inputs().get(0).input().row());
    RexNode kept = null;
    for (BagPipeline.Step step : pipeline.steps()) {
      if (step.kind() != DISTINCT) {
        RexNode body = expressions.with(step.each().row(), tuple).lower(step.each().body());
        if (step.kind() == PROJECT) {
          tuple = body;
        } else {
          kept = both(expressions, kept, body);
        }
      }
    }
    return new Tuples(tuple, kept, pipeline.has(DISTINCT));
  }

  private static RexNode both(
      ExpressionLowering expressions, @Nullable RexNode first, RexNode second) {
    return expressions.apply(
        SqlStdOperatorTable.IS_TRUE,
        BOOLEAN,
        List.of(
            first == null
                ? second
                : expressions.apply(SqlStdOperatorTable.AND, BOOLEAN, List.of(first, second))));
  }

  private RexNode inSteps(
      BoundExpression.Algebraic call, ExpressionLowering expressions, AggregateBuilder aggregates) {
    RexNode tuple = tuples(call.bag(), expressions).tuple;
    RexNode partial = expressions.apply(call.steps().first(), PigType.TUPLE, List.of(tuple));
    RexNode merged = aggregates.call(call.steps().merge(), partial, false, null);
    return expressions.apply(call.steps().last(), call.type(), List.of(merged));
  }

  private RexNode aggregate(
      BoundExpression.Fold fold, ExpressionLowering expressions, AggregateBuilder aggregates) {
    Tuples tuples = tuples(fold.bag(), expressions);
    RexNode kept = tuples.kept;
    boolean distinct = tuples.distinct;
    BoundExpression first = new BoundExpression.Get(BoundExpression.Row.in(fold.bag()), 0);
    RexNode value = onlyIf(expressions, kept, expressions.field(tuples.tuple, 0), first.type());
    boolean narrow =
        expressions.columns(tuples.tuple).size() == 1 && tuples.tuple.getType().isStruct();
    if (fold.function().counts()
        && distinct
        && (fold.function() == BagAggregate.COUNT_STAR || !narrow)) {
      RexNode counted =
          fold.function() == BagAggregate.COUNT_STAR
              ? kept
              : both(
                  expressions,
                  kept,
                  expressions.apply(SqlStdOperatorTable.IS_NOT_NULL, BOOLEAN, List.of(value)));
      return aggregates.count(
          onlyIf(expressions, kept, tuples.tuple, fold.bag().type().element()), true, counted);
    }
    return switch (fold.function()) {
      case COUNT_STAR -> aggregates.count(null, false, kept);
      case COUNT -> aggregates.count(value, distinct, kept);
      case MIN -> {
        RexNode least = aggregates.call(SqlStdOperatorTable.MIN, value, false, kept);
        boolean real = fold.kind() == TypeKind.FLOAT || fold.kind() == TypeKind.DOUBLE;
        yield real
            ? expressions.apply(
                BagAggregate.LEAST,
                fold.type(),
                List.of(least, aggregates.call(SqlStdOperatorTable.MAX, value, false, kept)))
            : least;
      }
      case MAX -> aggregates.call(SqlStdOperatorTable.MAX, value, false, kept);
      case SUM -> sum(expressions, aggregates, tuples, value, first.type());
      case AVG ->
          expressions.apply(
              BagAggregate.MEAN,
              fold.type(),
              List.of(
                  sum(expressions, aggregates, tuples, value, first.type()),
                  aggregates.count(value, distinct, kept)));
    };
  }

  private static RexNode sum(
      ExpressionLowering expressions,
      AggregateBuilder aggregates,
      Tuples tuples,
      RexNode value,
      PigType type) {
    PigType total = BagAggregate.SUM.result(type.kind()).orElseThrow();
    if (total.is(TypeKind.LONG)) {
      return aggregates.wrappingSum(value, tuples.distinct, tuples.kept);
    }
    RexNode wide =
        type.equals(total)
            ? value
            : expressions.apply(PigCasts.routine(type, total), total, List.of(value));
    return aggregates.call(SqlStdOperatorTable.SUM, wide, tuples.distinct, tuples.kept);
  }

  /** A nested FILTER may be there to keep some rows from a function that would fail on them. */
  private static RexNode onlyIf(
      ExpressionLowering expressions, @Nullable RexNode kept, RexNode value, PigType type) {
    return kept == null || value instanceof RexInputRef
        ? value
        : expressions.apply(
            SqlStdOperatorTable.CASE,
            type,
            List.of(kept, value, expressions.lower(new BoundExpression.Constant(null, type))));
  }
}
