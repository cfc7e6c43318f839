package dev.duroc.translate.sql;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.Schema;
import dev.duroc.latin.plan.BagPipeline;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.translate.sql.query.Expr;
import dev.duroc.translate.sql.scalar.ExprBuilder;
import dev.duroc.translate.sql.scalar.PigCastTranslator;
import dev.duroc.translate.sql.scalar.ScalarCallTranslator;
import dev.duroc.translate.sql.scalar.TranslationErrors;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.util.Util;

/** Works out the terms that are bags. Each call gives SELECTs that nothing else has. */
record BagTranslator(ExpressionTranslator expressions) {
  BagQuery of(BoundExpression expression) {
    if (!(expression instanceof BoundExpression.Apply call)
        || ExpressionTranslator.nameOf(call).matches("RETYPE|OR_NULL_ROW")) {
      return expression instanceof BoundExpression.Apply call
          ? of(call.operands().get(0))
          : of(expressions.value(expression));
    }
    List<BoundExpression> operands = call.operands();
    return switch (ExpressionTranslator.nameOf(call)) {
      case "BAG_MAP", "BAG_FILTER", "BAG_SORT", "CAST_TO_BAG" -> step(call, of(operands.get(0)));
      case "OR_EMPTY" -> of(operands.get(0)).nullIf(null);
      case "BAG_DISTINCT", "Distinct" -> {
        BagQuery bag = of(operands.get(0));
        yield bag.withoutRepeats()
            .sorted(RowOrder.ascending(expressions.columns(bag.tuple()), false));
      }
      case "BAG_LIMIT" -> first(of(operands.get(0)).settled(), operands.get(1));
      case "TOP" -> {
        BagQuery bag = of(operands.get(2)).settled();
        TranslatedValue key =
            new TupleTranslator(expressions)
                .field(
                    bag.tuple(),
                    (Integer)
                        ExprBuilder.constant(expressions.expr(operands.get(1)), "a position"));
        boolean largest =
            ScalarCallTranslator.option((JavaMethodOperator) call.operator())
                .filter("ASC"::equalsIgnoreCase)
                .isEmpty();
        yield first(
            bag.sorted(
                new RowOrder(List.of(new RowOrder.Key(key.expr(), largest)), false, List.of())),
            operands.get(0));
      }
      case "BAG_FLAT_MAP" -> {
        BagQuery outer = of(operands.get(0)).settled();
        BoundExpression.Each each = (BoundExpression.Each) operands.get(1);
        yield outer.with(
            new FlattenTranslator(inside(outer).with(each.row(), outer.tuple())).join(each.body()));
      }
      default -> new BagFunctionTranslator(expressions).of(call);
    };
  }

  BagQuery of(TranslatedValue value) {
    if (value instanceof TranslatedValue.Deferred deferred) {
      return new BagTranslator(expressions.of(deferred)).of(deferred.term());
    } else if (value instanceof TranslatedValue.Grouped grouped) {
      GroupTranslator.AtHand groups = expressions.context().groups();
      if (groups != null && groups.grouping() == grouped.grouping()) {
        return groups.bag(grouped.input());
      }
      expressions.context().requireUngrouped();
      return grouped.grouping().bag(grouped.input(), grouped.link());
    }
    throw TranslationErrors.of(
            value instanceof TranslatedValue.Lacking lacking
                ? lacking.what()
                : "a bag in a bytearray")
        .toException();
  }

  /** Splits off the outer operators that can be applied without changing the source's SELECT. */
  static BagPipeline pipeline(BoundExpression bag) {
    return BagPipeline.of(bag, EnumSet.complementOf(EnumSet.of(BagPipeline.Kind.DISTINCT)));
  }

  /** Applies a nested projection, FILTER, ORDER or cast to a bag. */
  BagQuery step(BoundExpression.Apply call, BagQuery input) {
    if (!(Util.last(call.operands()) instanceof BoundExpression.Each each)) {
      Schema types = call.type().fields();
      List<TranslatedValue> fields = new ArrayList<>();
      for (Field field : types == null ? List.<Field>of() : types.fields()) {
        Expr own = new TupleTranslator(expressions).field(input.tuple(), fields.size()).expr();
        fields.add(
            new TranslatedValue.Single(
                new PigCastTranslator(expressions.sql()).cast(own, field.type().kind())));
      }
      return types == null ? input : input.settled().with(new TranslatedValue.Tuple(fields));
    }
    if (each.body().contains(BoundExpression.Fold.class::isInstance)
        || (input.reach() == BagQuery.Reach.AT_HAND
            && each.body()
                .contains(
                    expression ->
                        expression instanceof BoundExpression.Row && expression != each.row()))) {
      input.context().requireUngrouped();
    }
    TranslatedValue result = inside(input).with(each.row(), input.tuple()).value(each.body());
    if (ExpressionTranslator.nameOf(call).equals("BAG_FILTER")) {
      return input.where(result.expr());
    } else if (input.distinct() && !result.equals(input.tuple())) {
      return step(call, input.settled());
    } else if (ExpressionTranslator.nameOf(call).equals("BAG_MAP")) {
      return input.with(result);
    }
    BitSet descending = (BitSet) ((JavaMethodOperator) call.operator()).bound().get(0);
    List<TranslatedValue> values = new TupleTranslator(expressions).fields(result);
    List<RowOrder.Key> keys = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      for (Expr column : expressions.columns(values.get(i))) {
        keys.add(new RowOrder.Key(column, descending.get(i)));
      }
    }
    return input.sorted(new RowOrder(keys, true, List.of()));
  }

  /**
   * The scope of a bag's own SELECT. Of the owner's row, a linked bag sees what it has the keys of.
   */
  ExpressionTranslator inside(BagQuery bag) {
    if (bag.reach() != BagQuery.Reach.LINKED) {
      return new ExpressionTranslator(expressions.relations(), bag.context(), expressions.rows());
    }
    Function<Expr, TranslatedValue> seen =
        expr ->
            bag.link().contains(expr)
                ? new TranslatedValue.Single(bag.keys().get(bag.link().indexOf(expr)))
                : expr instanceof Expr.Literal
                    ? new TranslatedValue.Single(expr)
                    : new TranslatedValue.Lacking("a field of the outer row in a nested operator");
    return new ExpressionTranslator(
        expressions.relations(),
        bag.context(),
        ImmutableMap.copyOf(Maps.transformValues(expressions.rows(), row -> row.map(seen))));
  }

  private BagQuery first(BagQuery bag, BoundExpression count) {
    if (count.contains(BoundExpression.Row.class::isInstance)) {
      throw TranslationErrors.of("a LIMIT that differs from group to group").toException();
    }
    return bag.first(expressions.expr(count));
  }
}
