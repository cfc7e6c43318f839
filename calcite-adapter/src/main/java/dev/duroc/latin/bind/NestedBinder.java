package dev.duroc.latin.bind;

import com.google.common.collect.Lists;
import dev.duroc.algebra.Containers;
import dev.duroc.builtin.Shapes;
import dev.duroc.builtin.type.Kind;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.latin.bind.expression.Coercion;
import dev.duroc.latin.bind.expression.ExpressionBinder;
import dev.duroc.latin.bind.expression.Projections;
import dev.duroc.latin.bind.expression.Sizes;
import dev.duroc.latin.bind.scope.Scope;
import dev.duroc.latin.bind.scope.TypeErrors;
import dev.duroc.latin.bind.scope.Value;
import dev.duroc.latin.plan.Generator;
import dev.duroc.latin.plan.Node;
import dev.duroc.latin.plan.Term;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Nested;
import dev.duroc.latin.syntax.Operator;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds one step in the block of a FOREACH. Its operators become routines over bags. */
record NestedBinder(Scope scope, String alias) implements Nested.Visitor<Scope.Local> {

  /** The scope after the steps of a block. */
  static Scope bind(Scope start, List<Operator.Step> steps) {
    Scope scope = start;
    for (Operator.Step step : steps) {
      Scope.Local local = step.value().accept(new NestedBinder(scope, step.alias().text()));
      Sizes.check(local.value());
      scope = scope.with(step.alias().text(), local);
    }
    return scope;
  }

  /** Of expressions, only a constant and the projection of a bag give their field the name. */
  @Override
  public Scope.Local visit(Nested.Value step) {
    Value value = new ExpressionBinder(scope).bind(step.value());
    if (step.value() instanceof Expression.Projection projection
        && (projection.base() instanceof Expression.Reference
            || projection.base() instanceof Expression.Position)
        && value.kind() == Kind.BAG
        && isProjection(value.term())) {
      Value bag = bag("a projection", projection);
      Term base = new ExpressionBinder(scope).bind(projection.base()).term();
      return result(
          step,
          Term.apply(
              Containers.MAP,
              PigType.bag(tupleName(base), bag.type().fields()),
              bag.term().operands()));
    }
    return new Scope.Local(Expression.isConstant(step.value()) ? value.named(alias) : value, false);
  }

  @Override
  public Scope.Local visit(Nested.Filter filter) {
    Value bag = bag("FILTER", filter.bag());
    Scope inside = scope.inside(bag);
    Term condition = new ExpressionBinder(inside).filter(filter.condition());
    return result(
        filter,
        Term.apply(
            Containers.FILTER, bag.type(), bag.term(), new Term.Each(inside.row(), condition)));
  }

  @Override
  public Scope.Local visit(Nested.Order order) {
    Value bag = bag("ORDER", order.bag());
    Scope inside = scope.inside(bag);
    List<Node.Key> keys = SortKeys.bind(inside, order.keys());
    if (order.comparator() != null) {
      scope
          .environment()
          .warn(
              Diagnostic.warning("an ORDER in a block ignores its comparator, as in Pig")
                  .at(order.comparator().span()));
    }
    BitSet descending = new BitSet();
    IntStream.range(0, keys.size()).forEach(i -> descending.set(i, keys.get(i).descending()));
    Term tuple = Term.tuple(Lists.transform(keys, Node.Key::value));
    return result(
        order,
        Term.apply(
            Containers.SORT.binding(descending),
            bag.type(),
            bag.term(),
            new Term.Each(inside.row(), tuple)));
  }

  @Override
  public Scope.Local visit(Nested.Distinct distinct) {
    Value bag = bag("DISTINCT", distinct.bag());
    return result(distinct, Term.apply(Shapes.DISTINCT, bag.type(), bag.term()));
  }

  @Override
  public Scope.Local visit(Nested.Limit limit) {
    Value bag = bag("LIMIT", limit.bag());
    Value count = new ExpressionBinder(scope).bind(limit.count());
    scope.environment().pigRules().nested(count, scope.relation());
    return result(limit, Term.apply(Containers.LIMIT, bag.type(), bag.term(), Limits.count(count)));
  }

  @Override
  public Scope.Local visit(Nested.Cross cross) {
    List<Generator.Unnest> unnests = new ArrayList<>();
    List<Value> fields = new ArrayList<>();
    for (Expression input : cross.bags()) {
      Value bag = bag("CROSS", input);
      Term.Row row = Term.Row.in(bag.term());
      unnests.add(new Generator.Unnest(row, bag.term()));
      Value.fieldsOf(row, input.span())
          .forEach(field -> fields.add(field.named(field.field().prefixed(bag.name()).name())));
    }
    return result(cross, combinations(unnests, Value.tuple(fields), null));
  }

  @Override
  public Scope.Local visit(Nested.Foreach foreach) {
    Value bag = bag("FOREACH", foreach.bag());
    Scope inside = scope.inside(bag);
    Generator generator = GenerateBinder.bind(inside, foreach.items());
    List<Generator.Unnest> unnests =
        new ArrayList<>(List.of(new Generator.Unnest(inside.row(), bag.term())));
    for (Generator.Unnest unnest : generator.unnests()) {
      unnests.add(
          new Generator.Unnest(
              unnest.row(), Term.apply(Shapes.OR_NULL_ROW, unnest.bag().type(), unnest.bag())));
    }
    return result(foreach, combinations(unnests, generator.tuple(), tupleName(bag.term())));
  }

  /** The bag of what {@code tuple} is for each combination of the bags' tuples. */
  private static Term combinations(
      List<Generator.Unnest> unnests, Term tuple, @Nullable String tupleName) {
    Generator.Unnest first = unnests.get(0);
    if (unnests.size() == 1) {
      return Projections.map(first.bag(), first.row(), tuple, tupleName);
    }
    Term rest = combinations(unnests.subList(1, unnests.size()), tuple, tupleName);
    return Term.apply(
        Containers.FLAT_MAP, rest.type(), first.bag(), new Term.Each(first.row(), rest));
  }

  private Value bag(String operator, Expression input) {
    Value value = new ExpressionBinder(scope).bind(input);
    if (value.kind() != Kind.BAG && value.kind() != Kind.BYTEARRAY) {
      throw TypeErrors.needs(
          "a nested " + operator,
          "a bag",
          value,
          "use it on the bag of a group, or outside the block on a relation");
    }
    return value.with(orEmpty(Coercion.to(Kind.BAG, value.term())));
  }

  /** Nested operators take a null bag as an empty one. A group's bag is never null. */
  private Term orEmpty(Term bag) {
    if (isProjection(bag)) {
      return Term.apply(
          Containers.MAP, bag.type(), orEmpty(bag.operands().get(0)), bag.operands().get(1));
    }
    boolean ofGroup =
        bag instanceof Term.Get field
            && field.tuple().equals(scope.relation().row())
            && scope.relation().origin().node() instanceof Node.Group;
    boolean ofOperator =
        bag instanceof Term.Apply call
            && (call.operator().getName().startsWith("BAG_")
                || call.operator().equals(Shapes.OR_EMPTY));
    return ofGroup || ofOperator ? bag : Term.apply(Shapes.OR_EMPTY, bag.type(), bag);
  }

  private static boolean isProjection(Term term) {
    return term instanceof Term.Apply call && call.operator().equals(Containers.MAP);
  }

  private static @Nullable String tupleName(Term bag) {
    Schema contents = bag.type().contents();
    return contents == null ? null : contents.get(0).name();
  }

  private Scope.Local result(Nested step, Term bag) {
    return new Scope.Local(new Value(bag, alias, step.span()), true);
  }
}
