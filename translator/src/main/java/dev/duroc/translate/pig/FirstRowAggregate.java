package dev.duroc.translate.pig;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.GenerateItem;
import dev.duroc.latin.syntax.Name;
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
  /** Marks a MAX whose bag always has exactly one row. */
  private static final Span OF_ONE_ROW = new Source("one row", "").whole();

  /** Writes a whole item that is the MAX of one row as a FLATTEN, which reads better. */
  static GenerateItem asItem(Expression value) {
    return value instanceof Expression.Call call && call.span().equals(OF_ONE_ROW)
        ? GenerateItem.of(call.arguments().get(0)).flattened()
        : GenerateItem.of(value);
  }

  /**
   * Adds the nested statements that find the row, and returns its field, as the MAX of that one
   * row.
   */
  PigRelation.Column result(
      PigRelation rows, boolean neverEmpty, NestedBlock block, ScriptAnnotations annotations) {
    boolean hasRow = neverEmpty;
    Expression bag = Expression.reference(rows.alias());
    if (key == null) {
      annotations.note(
          "A column that is neither grouped nor aggregated comes from any one row of its group.");
    } else {
      PigExpression order = rows.expression(key);
      if (order.guardedBy(annotations.guards()).nullable()) {
        hasRow = false;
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

    PigExpression field = rows.expression(value);
    return new PigRelation.Column(
        name,
        PigExpression.of(
            new Expression.Call(
                hasRow ? OF_ONE_ROW : Span.NOWHERE,
                Name.of("MAX"),
                ImmutableList.of(FieldPrefixes.project(bag, List.of(field)))),
            field.type(),
            true),
        rows.column(value).owner());
  }
}
