package dev.duroc.latin.bind.expression;

import static dev.duroc.builtin.type.PigType.BYTEARRAY;
import static dev.duroc.builtin.type.PigType.INT;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.duroc.algebra.ContainerOperators;
import dev.duroc.builtin.InternalFunctions;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.bind.scope.FieldResolver;
import dev.duroc.latin.bind.scope.NameErrors;
import dev.duroc.latin.bind.scope.NamedExpression;
import dev.duroc.latin.bind.scope.Scope;
import dev.duroc.latin.bind.scope.TypeErrors;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.plan.BoundRelation;
import dev.duroc.latin.syntax.Expression;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Binds the dereference operator (the dot), which selects fields from a tuple, from each tuple of a
 * bag, or from a relation.
 */
public final class DereferenceBinder {
  private DereferenceBinder() {}

  /** Binds {@code relation.field} as a scalar, unless a field in scope has the relation's name. */
  static Optional<NamedExpression> scalar(Scope scope, Expression.Projection projection) {
    if (!(projection.base() instanceof Expression.Reference base)
        || scope.find(base.name(), base.span()).isPresent()) {
      return Optional.empty();
    }
    BoundRelation relation = scope.environment().find(base.name());
    if (relation == null) {
      return Optional.empty();
    } else if (projection.fields().size() > 1) {
      throw TypeErrors.mismatch(
              "a relation that is used as a scalar gives one field", projection.span())
          .because("`" + base.name() + "` is not a field of " + scope.label())
          .fix("take each field with a dot of its own")
          .toException();
    }
    if (relation.equals(scope.relation())
        && relation.origin().node() instanceof BoundOperator.Group
        && projection.fields().get(0) instanceof Expression.Reference inner
        && scope.find(inner.name(), inner.span()).isEmpty()) {
      throw NameErrors.unknown(scope, inner.name(), projection.span());
    }
    NamedExpression field =
        FieldResolver.get(relation.row(), projection.fields().get(0), "`" + base.name() + "`");
    Diagnostic tooMany = NameErrors.tooManyRows(scope, base.name(), field, projection.span());
    return Optional.of(
        new NamedExpression(
            new BoundExpression.Scalar(
                relation, ((BoundExpression.FieldAccess) field.expression()).position(), tooMany),
            field.name(),
            projection.span()));
  }

  static NamedExpression of(NamedExpression base, Expression.Projection projection) {
    Span span = projection.span();
    if (base.kind() == TypeKind.BAG) {
      BoundExpression.Row row = BoundExpression.Row.in(base.expression());
      return NamedExpression.unnamed(
          map(base.expression(), row, NamedExpression.tuple(fields(row, base, projection)), null),
          span);
    } else if (base.kind() == TypeKind.TUPLE) {
      List<NamedExpression> fields = fields(base.expression(), base, projection);
      String name =
          fields.stream()
              .map(field -> requireNonNullElse(field.name(), ""))
              .collect(joining("_", base.name() + "_", ""));
      return fields.size() == 1
          ? fields.get(0).at(span)
          : new NamedExpression(
              NamedExpression.tuple(fields), base.name() == null ? null : name, span);
    } else if (base.kind() == TypeKind.BYTEARRAY && projection.fields().size() == 1) {
      int position =
          FieldResolver.position(base.expression(), projection.fields().get(0), base.quoted());
      return NamedExpression.unnamed(
          BoundExpression.apply(
              InternalFunctions.PART.at(base.span()),
              BYTEARRAY,
              base.expression(),
              new BoundExpression.Constant(position, INT)),
          span);
    }
    String fix =
        base.kind() == TypeKind.MAP
            ? "look a key up with `" + base.span().text() + "#'key'`"
            : "leave out the dot and what follows it";
    throw TypeErrors.needs("a dot", "a tuple or a bag", base, fix);
  }

  /** Returns the bag of {@code tuple} evaluated for each {@code row} of {@code bag}. */
  public static BoundExpression map(
      BoundExpression bag,
      BoundExpression.Row row,
      BoundExpression tuple,
      @Nullable String tupleName) {
    return BoundExpression.apply(
        ContainerOperators.MAP,
        PigType.bag(tupleName, tuple.type().fields()),
        bag,
        new BoundExpression.Lambda(row, tuple));
  }

  private static List<NamedExpression> fields(
      BoundExpression tuple, NamedExpression base, Expression.Projection projection) {
    return projection.fields().stream()
        .map(column -> FieldResolver.get(tuple, column, base.quoted()))
        .toList();
  }
}
