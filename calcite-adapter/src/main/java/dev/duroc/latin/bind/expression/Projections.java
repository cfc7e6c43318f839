package dev.duroc.latin.bind.expression;

import static dev.duroc.builtin.type.PigType.BYTEARRAY;
import static dev.duroc.builtin.type.PigType.INT;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.duroc.algebra.Containers;
import dev.duroc.builtin.Shapes;
import dev.duroc.builtin.type.Kind;
import dev.duroc.builtin.type.PigType;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.bind.scope.Fields;
import dev.duroc.latin.bind.scope.NameErrors;
import dev.duroc.latin.bind.scope.Scope;
import dev.duroc.latin.bind.scope.TypeErrors;
import dev.duroc.latin.bind.scope.Value;
import dev.duroc.latin.plan.Node;
import dev.duroc.latin.plan.Relation;
import dev.duroc.latin.plan.Term;
import dev.duroc.latin.syntax.Expression;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Binds the dot, which takes fields from a tuple, from each tuple of a bag, or from a relation. */
public final class Projections {
  private Projections() {}

  /** The scalar that {@code relation.field} is, unless a field has the relation's name. */
  static Optional<Value> scalar(Scope scope, Expression.Projection projection) {
    if (!(projection.base() instanceof Expression.Reference base)
        || scope.find(base.name(), base.span()).isPresent()) {
      return Optional.empty();
    }
    Relation relation = scope.environment().find(base.name());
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
        && relation.origin().node() instanceof Node.Group
        && projection.fields().get(0) instanceof Expression.Reference inner
        && scope.find(inner.name(), inner.span()).isEmpty()) {
      throw NameErrors.unknown(scope, inner.name(), projection.span());
    }
    Value field = Fields.get(relation.row(), projection.fields().get(0), "`" + base.name() + "`");
    Diagnostic tooMany = NameErrors.tooManyRows(scope, base.name(), field, projection.span());
    return Optional.of(
        new Value(
            new Term.Scalar(relation, ((Term.Get) field.term()).position(), tooMany),
            field.name(),
            projection.span()));
  }

  static Value of(Value base, Expression.Projection projection) {
    Span span = projection.span();
    if (base.kind() == Kind.BAG) {
      Term.Row row = Term.Row.in(base.term());
      return Value.unnamed(
          map(base.term(), row, Value.tuple(fields(row, base, projection)), null), span);
    } else if (base.kind() == Kind.TUPLE) {
      List<Value> fields = fields(base.term(), base, projection);
      String name =
          fields.stream()
              .map(field -> requireNonNullElse(field.name(), ""))
              .collect(joining("_", base.name() + "_", ""));
      return fields.size() == 1
          ? fields.get(0).at(span)
          : new Value(Value.tuple(fields), base.name() == null ? null : name, span);
    } else if (base.kind() == Kind.BYTEARRAY && projection.fields().size() == 1) {
      int position = Fields.position(base.term(), projection.fields().get(0), base.quoted());
      return Value.unnamed(
          Term.apply(
              Shapes.PART.at(base.span()),
              BYTEARRAY,
              base.term(),
              new Term.Constant(position, INT)),
          span);
    }
    String fix =
        base.kind() == Kind.MAP
            ? "look a key up with `" + base.span().text() + "#'key'`"
            : "leave out the dot and what follows it";
    throw TypeErrors.needs("a dot", "a tuple or a bag", base, fix);
  }

  /** The bag of what {@code tuple} is for each {@code row} of {@code bag}. */
  public static Term map(Term bag, Term.Row row, Term tuple, @Nullable String tupleName) {
    return Term.apply(
        Containers.MAP,
        PigType.bag(tupleName, tuple.type().fields()),
        bag,
        new Term.Each(row, tuple));
  }

  private static List<Value> fields(Term tuple, Value base, Expression.Projection projection) {
    return projection.fields().stream()
        .map(column -> Fields.get(tuple, column, base.quoted()))
        .toList();
  }
}
