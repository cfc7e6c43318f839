package dev.duroc.latin.bind;

import com.google.common.collect.Lists;
import dev.duroc.algebra.ContainerOperators;
import dev.duroc.builtin.InternalFunctions;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.latin.bind.expression.DereferenceBinder;
import dev.duroc.latin.bind.expression.ExpressionBinder;
import dev.duroc.latin.bind.expression.ExpressionSizeLimit;
import dev.duroc.latin.bind.expression.PigTypeCoercion;
import dev.duroc.latin.bind.scope.NamedExpression;
import dev.duroc.latin.bind.scope.Scope;
import dev.duroc.latin.bind.scope.TypeErrors;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.plan.BoundGenerate;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.NestedOperator;
import dev.duroc.latin.syntax.Operator;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds one step of a nested FOREACH block. Nested operators become function calls on bags. */
record NestedBinder(Scope scope, String alias) implements NestedOperator.Visitor<Scope.Local> {

  /** Binds the steps of a block, and returns the scope that follows them. */
  static Scope bind(Scope start, List<Operator.Step> steps) {
    Scope scope = start;
    for (Operator.Step step : steps) {
      Scope.Local local = step.value().accept(new NestedBinder(scope, step.alias().text()));
      ExpressionSizeLimit.check(local.value());
      scope = scope.with(step.alias().text(), local);
    }
    return scope;
  }

  /**
   * Among expressions, only a constant and a bag projection give their field the step's alias as
   * its name.
   */
  @Override
  public Scope.Local visit(NestedOperator.Value step) {
    NamedExpression value = new ExpressionBinder(scope).bind(step.value());
    if (step.value() instanceof Expression.Projection projection
        && (projection.base() instanceof Expression.Reference
            || projection.base() instanceof Expression.Position)
        && value.kind() == TypeKind.BAG
        && isProjection(value.expression())) {
      NamedExpression bag = bag("a projection", projection);
      BoundExpression base = new ExpressionBinder(scope).bind(projection.base()).expression();
      return result(
          step,
          BoundExpression.apply(
              ContainerOperators.MAP,
              PigType.bag(tupleName(base), bag.type().fields()),
              bag.expression().operands()));
    }
    return new Scope.Local(Expression.isConstant(step.value()) ? value.named(alias) : value, false);
  }

  @Override
  public Scope.Local visit(NestedOperator.Filter filter) {
    NamedExpression bag = bag("FILTER", filter.bag());
    Scope inside = scope.inside(bag);
    BoundExpression condition = new ExpressionBinder(inside).filter(filter.condition());
    return result(
        filter,
        BoundExpression.apply(
            ContainerOperators.FILTER,
            bag.type(),
            bag.expression(),
            new BoundExpression.Lambda(inside.row(), condition)));
  }

  @Override
  public Scope.Local visit(NestedOperator.Order order) {
    NamedExpression bag = bag("ORDER", order.bag());
    Scope inside = scope.inside(bag);
    List<BoundOperator.Key> keys = SortKeyBinder.bind(inside, order.keys());
    if (order.comparator() != null) {
      scope
          .environment()
          .warn(
              Diagnostic.warning("an ORDER in a block ignores its comparator, as in Pig")
                  .at(order.comparator().span()));
    }
    BitSet descending = new BitSet();
    IntStream.range(0, keys.size()).forEach(i -> descending.set(i, keys.get(i).descending()));
    BoundExpression tuple = BoundExpression.tuple(Lists.transform(keys, BoundOperator.Key::value));
    return result(
        order,
        BoundExpression.apply(
            ContainerOperators.SORT.binding(descending),
            bag.type(),
            bag.expression(),
            new BoundExpression.Lambda(inside.row(), tuple)));
  }

  @Override
  public Scope.Local visit(NestedOperator.Distinct distinct) {
    NamedExpression bag = bag("DISTINCT", distinct.bag());
    return result(
        distinct, BoundExpression.apply(InternalFunctions.DISTINCT, bag.type(), bag.expression()));
  }

  @Override
  public Scope.Local visit(NestedOperator.Limit limit) {
    NamedExpression bag = bag("LIMIT", limit.bag());
    NamedExpression count = new ExpressionBinder(scope).bind(limit.count());
    scope.environment().compatibility().checkNestedValue(count, scope.relation());
    return result(
        limit,
        BoundExpression.apply(
            ContainerOperators.LIMIT, bag.type(), bag.expression(), LimitBinder.count(count)));
  }

  @Override
  public Scope.Local visit(NestedOperator.Cross cross) {
    List<BoundGenerate.Unnest> unnests = new ArrayList<>();
    List<NamedExpression> fields = new ArrayList<>();
    for (Expression input : cross.bags()) {
      NamedExpression bag = bag("CROSS", input);
      BoundExpression.Row row = BoundExpression.Row.in(bag.expression());
      unnests.add(new BoundGenerate.Unnest(row, bag.expression()));
      NamedExpression.fieldsOf(row, input.span())
          .forEach(field -> fields.add(field.named(field.field().prefixed(bag.name()).name())));
    }
    return result(cross, crossProduct(unnests, NamedExpression.tuple(fields), null));
  }

  @Override
  public Scope.Local visit(NestedOperator.Foreach foreach) {
    NamedExpression bag = bag("FOREACH", foreach.bag());
    Scope inside = scope.inside(bag);
    BoundGenerate generate = GenerateBinder.bind(inside, foreach.items());
    List<BoundGenerate.Unnest> unnests =
        new ArrayList<>(List.of(new BoundGenerate.Unnest(inside.row(), bag.expression())));
    for (BoundGenerate.Unnest unnest : generate.unnests()) {
      unnests.add(
          new BoundGenerate.Unnest(
              unnest.row(),
              BoundExpression.apply(
                  InternalFunctions.OR_NULL_ROW, unnest.bag().type(), unnest.bag())));
    }
    return result(foreach, crossProduct(unnests, generate.tuple(), tupleName(bag.expression())));
  }

  /** Returns the bag of {@code tuple} evaluated for each combination of tuples from the bags. */
  private static BoundExpression crossProduct(
      List<BoundGenerate.Unnest> unnests, BoundExpression tuple, @Nullable String tupleName) {
    BoundGenerate.Unnest first = unnests.get(0);
    if (unnests.size() == 1) {
      return DereferenceBinder.map(first.bag(), first.row(), tuple, tupleName);
    }
    BoundExpression rest = crossProduct(unnests.subList(1, unnests.size()), tuple, tupleName);
    return BoundExpression.apply(
        ContainerOperators.FLAT_MAP,
        rest.type(),
        first.bag(),
        new BoundExpression.Lambda(first.row(), rest));
  }

  private NamedExpression bag(String operator, Expression input) {
    NamedExpression value = new ExpressionBinder(scope).bind(input);
    if (value.kind() != TypeKind.BAG && value.kind() != TypeKind.BYTEARRAY) {
      throw TypeErrors.needs(
          "a nested " + operator,
          "a bag",
          value,
          "use it on the bag of a group, or outside the block on a relation");
    }
    return value.with(orEmpty(PigTypeCoercion.to(TypeKind.BAG, value.expression())));
  }

  /** Nested operators treat a null bag as empty. A group's bag is never null. */
  private BoundExpression orEmpty(BoundExpression bag) {
    if (isProjection(bag)) {
      return BoundExpression.apply(
          ContainerOperators.MAP,
          bag.type(),
          orEmpty(bag.operands().get(0)),
          bag.operands().get(1));
    }
    boolean ofGroup =
        bag instanceof BoundExpression.FieldAccess field
            && field.tuple().equals(scope.relation().row())
            && scope.relation().origin().node() instanceof BoundOperator.Group;
    boolean ofOperator =
        bag instanceof BoundExpression.Apply call
            && (call.operator().getName().startsWith("BAG_")
                || call.operator().equals(InternalFunctions.OR_EMPTY));
    return ofGroup || ofOperator
        ? bag
        : BoundExpression.apply(InternalFunctions.OR_EMPTY, bag.type(), bag);
  }

  private static boolean isProjection(BoundExpression expression) {
    return expression instanceof BoundExpression.Apply call
        && call.operator().equals(ContainerOperators.MAP);
  }

  private static @Nullable String tupleName(BoundExpression bag) {
    Schema contents = bag.type().contents();
    return contents == null ? null : contents.get(0).name();
  }

  private Scope.Local result(NestedOperator step, BoundExpression bag) {
    return new Scope.Local(new NamedExpression(bag, alias, step.span()), true);
  }
}
