package dev.duroc.translate.pig;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.NestedOperator;
import dev.duroc.latin.syntax.SortKey;
import dev.duroc.translate.pig.expression.PigExpression;
import dev.duroc.translate.pig.expression.ScriptAnnotations;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * MIN_BY or MAX_BY: a field of a group's first row in some order. A column that MySQL or SQLite
 * selects without grouping it is one of these.
 *
 * @param value the position of the field among the grouped rows' columns
 * @param key the position of the sort key, or null if any row will do
 */
record FirstRowAggregate(String name, int value, @Nullable Integer key, boolean descending) {
  /** Adds the nested statements that find the row, and returns its field. */
  PigRelation.Column result(PigRelation rows, NestedBlock block, ScriptAnnotations annotations) {
    Expression bag = Expression.reference(rows.alias());
    if (key == null) {
      annotations.note(
          "A column that is neither grouped nor aggregated comes from any one row of its group.");
    } else {
      PigExpression order = rows.expression(key);
      if (order.guardedBy(annotations.guards()).nullable()) {
        bag =
            block.bag(
                "with_" + rows.column(key).name(),
                new NestedOperator.Filter(Span.NOWHERE, bag, order.isNotNull().condition()));
      }
      bag =
          block.bag(
              "in_order",
              new NestedOperator.Order(
                  Span.NOWHERE,
                  bag,
                  ImmutableList.of(new SortKey(order.value(), descending)),
                  null));
    }
    bag =
        block.bag(
            key == null ? "one_row" : "first_row",
            new NestedOperator.Limit(Span.NOWHERE, bag, Expression.literal(1)));
    annotations.note("MAX of a bag of one row is that row's value.");
    PigExpression field = rows.expression(value);
    return new PigRelation.Column(
        name,
        PigExpression.of(
            Expression.call("MAX", FieldPrefixes.project(bag, List.of(field))), field.type(), true),
        rows.column(value).owner());
  }
}
