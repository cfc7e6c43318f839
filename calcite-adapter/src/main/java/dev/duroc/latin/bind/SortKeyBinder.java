package dev.duroc.latin.bind;

import com.google.common.collect.ImmutableList;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.latin.bind.expression.ExpressionBinder;
import dev.duroc.latin.bind.scope.NamedExpression;
import dev.duroc.latin.bind.scope.Scope;
import dev.duroc.latin.bind.scope.TypeErrors;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.SortKey;
import java.util.List;

/** Binds the keys of a top-level or nested ORDER. */
final class SortKeyBinder {
  private SortKeyBinder() {}

  static ImmutableList<BoundOperator.Key> bind(Scope scope, List<SortKey> keys) {
    ImmutableList.Builder<BoundOperator.Key> bound = ImmutableList.builder();
    for (SortKey key : keys) {
      Expression field = key.field();
      if (!(field instanceof Expression.Reference
          || field instanceof Expression.Position
          || field instanceof Expression.Star
          || field instanceof Expression.Range)) {
        throw notAField(scope, key);
      }
      for (NamedExpression value : new ExpressionBinder(scope).expand(field)) {
        if (!scope.isNested() && (value.kind() == TypeKind.BAG || value.kind() == TypeKind.MAP)) {
          throw TypeErrors.needs(
              "ORDER",
              "a key that is not a bag or a map",
              value,
              "GENERATE a value to sort by first, such as `SIZE(" + value.name() + ") AS size`");
        }
        bound.add(new BoundOperator.Key(value.expression(), key.descending()));
      }
    }
    return bound.build();
  }

  private static DurocException notAField(Scope scope, SortKey key) {
    String input = scope.label().startsWith("`") ? scope.label().replace("`", "") : "rows";
    return Diagnostic.error(
            ErrorCode.INVALID_STATEMENT, "ORDER sorts by fields, not by expressions")
        .at(key.field().span())
        .fix(
            "name it first: `keyed = FOREACH "
                + input
                + " GENERATE *, "
                + key.field().span().text()
                + " AS sort_key; "
                + scope.target()
                + " = ORDER keyed BY sort_key"
                + (key.descending() ? " DESC;`" : ";`"))
        .toException();
  }
}
