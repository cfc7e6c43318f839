package dev.duroc.translate.pig;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.duroc.builtin.type.PigType;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.NestedOperator;
import dev.duroc.latin.syntax.SortKey;
import dev.duroc.translate.pig.expression.ArrayTranslator;
import dev.duroc.translate.pig.expression.PigExpression;
import dev.duroc.translate.pig.expression.ScriptAnnotations;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.AggregateCall;

/**
 * Writes the calls of {@link BagAggregate}s on the bags of one GROUP, and the nested statements
 * that they need.
 *
 * @param rows the rows of each bag
 * @param inputs the expression for each input column, in which a call finds its constants
 * @param neverEmpty whether every group has at least one row
 */
record AggregateCallWriter(
    PigRelation rows,
    IntFunction<PigExpression> inputs,
    boolean neverEmpty,
    NestedBlock block,
    ScriptAnnotations annotations) {

  /** One call of an aggregate, on the rows that satisfy a condition. */
  PigExpression write(BagAggregate aggregate, BagAggregate.Call call, PigExpression condition) {
    PigExpression filter =
        aggregate.order() != null && BagAggregate.skipsNulls(aggregate.sqlCall())
            ? condition.and(
                rows.expression(requireNonNull(call.argument()))
                    .guardedBy(annotations.guards())
                    .isNotNull())
            : condition;
    boolean unfiltered = filter.equals(PigExpression.literal(true));
    Expression bag = Expression.reference(rows.alias());
    if (!unfiltered) {
      bag =
          block.bag(
              aggregate.name() + "_rows",
              new NestedOperator.Filter(Span.NOWHERE, bag, filter.condition()));
    }
    if (call.argument() == null) {
      annotations.note(BagAggregate.COUNTS_ROWS);
      return PigExpression.of(Expression.call(call.function(), bag), PigType.LONG, false);
    }
    return ofValues(
        aggregate, call.function(), rows.column(call.argument()), bag, unfiltered && neverEmpty);
  }

  private PigExpression ofValues(
      BagAggregate aggregate,
      String function,
      PigRelation.Column column,
      Expression filtered,
      boolean hasRows) {
    SortKeyTranslator order = aggregate.order();
    ImmutableList<SortKey> keys = order == null ? ImmutableList.of() : order.sortKeys(rows);
    Expression bag = filtered;
    boolean projected = false;
    if (aggregate.sqlCall().isDistinct()) {
      ImmutableList<Expression> fields =
          Stream.concat(Stream.of(column.expression().value()), keys.stream().map(SortKey::field))
              .distinct()
              .collect(toImmutableList());
      bag =
          block.bag(
              "distinct_" + Nouns.plural(column.name()),
              new NestedOperator.Distinct(
                  Span.NOWHERE, new Expression.Projection(Span.NOWHERE, bag, fields)));
      projected = fields.size() == 1;
    }
    if (!keys.isEmpty()) {
      bag = block.bag("in_order", new NestedOperator.Order(Span.NOWHERE, bag, keys, null));
    }
    Expression values = projected ? bag : FieldPrefixes.project(bag, List.of(column.expression()));
    if (order == null) {
      return PigExpression.of(
          Expression.call(function, values),
          BagAggregate.resultType(function, column.expression().type()),
          !function.equals("COUNT") && (column.expression().nullable() || !hasRows));
    }
    PigExpression list = list(aggregate.sqlCall(), function, column.expression(), values);
    return hasRows ? list : nullIfEmpty(aggregate.sqlCall(), list, bag);
  }

  /** The bag of values as an array, or as one text. */
  private PigExpression list(
      AggregateCall call, String function, PigExpression element, Expression values) {
    if (BagAggregate.isArray(call)) {
      return PigExpression.of(
          values,
          ArrayTranslator.bagOf(BagAggregate.skipsNulls(call) ? element.notNull() : element),
          false);
    }
    Expression separator = inputs.apply(call.getArgList().get(1)).value();
    return PigExpression.of(Expression.call(function, values, separator), PigType.CHARARRAY, false);
  }

  private PigExpression nullIfEmpty(AggregateCall call, PigExpression list, Expression bag) {
    PigExpression empty = PigExpression.of(Expression.call("IsEmpty", bag), PigType.BOOLEAN, false);
    if (BagAggregate.isArray(call)) {
      annotations.note("An array of no values is NULL, and not an empty bag.");
      // A bincond takes its schema from its first result.
      return PigExpression.choice(empty.not(), list, PigExpression.nullOf(list.type()));
    }
    annotations.note("STRING_AGG skips NULL, and is NULL for no values. BagToString does neither.");
    return PigExpression.choice(empty, PigExpression.nullOf(list.type()), list);
  }
}
