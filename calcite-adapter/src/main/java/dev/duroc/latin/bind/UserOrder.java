package dev.duroc.latin.bind;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.algebra.Routine;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.latin.bind.expression.Constants;
import dev.duroc.latin.bind.scope.Environment;
import dev.duroc.latin.bind.scope.Scope;
import dev.duroc.latin.plan.Generator;
import dev.duroc.latin.plan.Node;
import dev.duroc.latin.plan.Relation;
import dev.duroc.latin.plan.Term;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.latin.syntax.Operator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds {@code ORDER ... USING comparator}: all rows go into one bag, which is sorted. */
final class UserOrder {
  private UserOrder() {}

  static Relation bind(
      Environment environment,
      Relation input,
      Operator.Order order,
      FunctionSpec using,
      @Nullable String alias) {
    FunctionSpec comparator = environment.function(using);
    Routine sort =
        environment
            .extensions()
            .comparator(comparator)
            .orElseThrow(
                () ->
                    Diagnostic.error(
                            ErrorCode.UNKNOWN_FUNCTION,
                            "no comparator named `" + comparator.name() + "`")
                        .at(comparator.name().span())
                        .fix("REGISTER the jar that holds it, and name it with its package")
                        .toException());
    Term all = Constants.of("all");
    Relation whole =
        new Relation(
            null,
            order.span(),
            new Node.Group(
                ImmutableList.of(new Node.Keyed(input, ImmutableList.of(all), false)), false),
            Schema.of(Field.unnamed(all.type()), Field.unnamed(PigType.bag(input.schema()))));
    Term rows = new Term.Get(whole.row(), 1);
    List<Term> keys =
        Lists.transform(
            SortKeys.bind(Scope.of(environment, input, alias), order.keys()), Node.Key::value);
    // With `BY *` and no schema, the one key is already the tuple of the fields.
    Term key = keys.equals(List.of(input.row())) ? input.row() : Term.tuple(keys);
    Term sorted = Term.apply(sort, rows.type(), rows, new Term.Each(input.row(), key));
    Term.Row row = Term.Row.in(rows);
    return Relation.generated(
        alias,
        order.span(),
        whole,
        new Generator(ImmutableList.of(new Generator.Unnest(row, sorted)), row));
  }
}
