package dev.duroc.latin.bind;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.latin.bind.expression.LiteralBinder;
import dev.duroc.latin.bind.scope.Environment;
import dev.duroc.latin.bind.scope.Scope;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.plan.BoundGenerate;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.plan.BoundRelation;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.latin.syntax.Operator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Binds {@code ORDER ... USING comparator} by grouping all rows into one bag and sorting that bag.
 */
final class ComparatorOrderBinder {
  private ComparatorOrderBinder() {}

  static BoundRelation bind(
      Environment environment,
      BoundRelation input,
      Operator.Order order,
      FunctionSpec using,
      @Nullable String alias) {
    FunctionSpec comparator = environment.function(using);
    JavaMethodOperator sort =
        environment
            .userCode()
            .comparator(comparator)
            .orElseThrow(
                () ->
                    Diagnostic.error(
                            ErrorCode.UNKNOWN_FUNCTION,
                            "no comparator named `" + comparator.name() + "`")
                        .at(comparator.name().span())
                        .fix("REGISTER the jar that holds it, and name it with its package")
                        .toException());
    BoundExpression all = LiteralBinder.of("all");
    BoundRelation whole =
        new BoundRelation(
            null,
            order.span(),
            new BoundOperator.Group(
                ImmutableList.of(new BoundOperator.Keyed(input, ImmutableList.of(all), false)),
                false),
            Schema.of(Field.unnamed(all.type()), Field.unnamed(PigType.bag(input.schema()))));
    BoundExpression rows = new BoundExpression.FieldAccess(whole.row(), 1);
    List<BoundExpression> keys =
        Lists.transform(
            SortKeyBinder.bind(Scope.of(environment, input, alias), order.keys()),
            BoundOperator.Key::value);
    // With `BY *` and no schema, the one key is already the tuple of the fields.
    BoundExpression key =
        keys.equals(List.of(input.row())) ? input.row() : BoundExpression.tuple(keys);
    BoundExpression sorted =
        BoundExpression.apply(
            sort, rows.type(), rows, new BoundExpression.Lambda(input.row(), key));
    BoundExpression.Row row = BoundExpression.Row.in(rows);
    return BoundRelation.generated(
        alias,
        order.span(),
        whole,
        new BoundGenerate(ImmutableList.of(new BoundGenerate.Unnest(row, sorted)), row));
  }
}
