package dev.duroc.translate.sql;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.duroc.algebra.Routine;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.Schema;
import dev.duroc.latin.plan.Term;
import dev.duroc.translate.sql.query.Expr;
import dev.duroc.translate.sql.scalar.Calls;
import dev.duroc.translate.sql.scalar.Conversions;
import dev.duroc.translate.sql.scalar.Phrasing;
import dev.duroc.translate.sql.scalar.Refusal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.util.Util;

/** Works out the terms that are bags. Each call gives SELECTs that nothing else has. */
record Bags(Scope scope) {
  Bag of(Term term) {
    if (!(term instanceof Term.Apply call) || Scope.nameOf(call).matches("RETYPE|OR_NULL_ROW")) {
      return term instanceof Term.Apply call ? of(call.operands().get(0)) : of(scope.value(term));
    }
    List<Term> operands = call.operands();
    return switch (Scope.nameOf(call)) {
      case "BAG_MAP", "BAG_FILTER", "BAG_SORT", "CAST_TO_BAG" -> step(call, of(operands.get(0)));
      case "OR_EMPTY" -> of(operands.get(0)).nullIf(null);
      case "BAG_DISTINCT", "Distinct" -> {
        Bag bag = of(operands.get(0));
        yield bag.withoutRepeats().sorted(Order.ascending(scope.columns(bag.tuple()), false));
      }
      case "BAG_LIMIT" -> first(of(operands.get(0)).settled(), operands.get(1));
      case "TOP" -> {
        Bag bag = of(operands.get(2)).settled();
        Value key =
            new Tuples(scope)
                .field(
                    bag.tuple(),
                    (Integer) Phrasing.constant(scope.expr(operands.get(1)), "a position"));
        boolean largest =
            Calls.option((Routine) call.operator()).filter("ASC"::equalsIgnoreCase).isEmpty();
        yield first(
            bag.sorted(new Order(List.of(new Order.Key(key.expr(), largest)), false, List.of())),
            operands.get(0));
      }
      case "BAG_FLAT_MAP" -> {
        Bag outer = of(operands.get(0)).settled();
        Term.Each each = (Term.Each) operands.get(1);
        yield outer.with(
            new Flattening(inside(outer).with(each.row(), outer.tuple())).join(each.body()));
      }
      default -> new MadeBags(scope).of(call);
    };
  }

  Bag of(Value value) {
    if (value instanceof Value.Deferred deferred) {
      return new Bags(scope.of(deferred)).of(deferred.term());
    } else if (value instanceof Value.Grouped grouped) {
      Grouping.AtHand groups = scope.frame().groups();
      if (groups != null && groups.grouping() == grouped.grouping()) {
        return groups.bag(grouped.input());
      }
      scope.frame().requireUngrouped();
      return grouped.grouping().bag(grouped.input(), grouped.link());
    }
    throw Refusal.of(
            value instanceof Value.Lacking lacking ? lacking.what() : "a bag in a bytearray")
        .toException();
  }

  /** Whether a term makes a bag of another without changing that one's SELECT. */
  static boolean isStep(Term term) {
    return Scope.nameOf(term).matches("BAG_(MAP|FILTER|SORT)");
  }

  /** Takes one such step. */
  Bag step(Term.Apply call, Bag input) {
    if (!(Util.last(call.operands()) instanceof Term.Each each)) {
      Schema types = call.type().fields();
      List<Value> fields = new ArrayList<>();
      for (Field field : types == null ? List.<Field>of() : types.fields()) {
        Expr own = new Tuples(scope).field(input.tuple(), fields.size()).expr();
        fields.add(new Value.Single(new Conversions(scope.sql()).cast(own, field.type().kind())));
      }
      return types == null ? input : input.settled().with(new Value.Tuple(fields));
    }
    if (each.body().contains(Term.Fold.class::isInstance)
        || (input.reach() == Bag.Reach.AT_HAND
            && each.body().contains(term -> term instanceof Term.Row && term != each.row()))) {
      input.frame().requireUngrouped();
    }
    Value result = inside(input).with(each.row(), input.tuple()).value(each.body());
    if (Scope.nameOf(call).equals("BAG_FILTER")) {
      return input.where(result.expr());
    } else if (input.distinct() && !result.equals(input.tuple())) {
      return step(call, input.settled());
    } else if (Scope.nameOf(call).equals("BAG_MAP")) {
      return input.with(result);
    }
    BitSet descending = (BitSet) ((Routine) call.operator()).bound().get(0);
    List<Value> values = new Tuples(scope).fields(result);
    List<Order.Key> keys = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      for (Expr column : scope.columns(values.get(i))) {
        keys.add(new Order.Key(column, descending.get(i)));
      }
    }
    return input.sorted(new Order(keys, true, List.of()));
  }

  /**
   * The scope of a bag's own SELECT. Of the owner's row, a linked bag sees what it has the keys of.
   */
  Scope inside(Bag bag) {
    if (bag.reach() != Bag.Reach.LINKED) {
      return new Scope(scope.relations(), bag.frame(), scope.rows());
    }
    Function<Expr, Value> seen =
        expr ->
            bag.link().contains(expr)
                ? new Value.Single(bag.keys().get(bag.link().indexOf(expr)))
                : expr instanceof Expr.Literal
                    ? new Value.Single(expr)
                    : new Value.Lacking("a field of the outer row in a nested operator");
    return new Scope(
        scope.relations(),
        bag.frame(),
        ImmutableMap.copyOf(Maps.transformValues(scope.rows(), row -> row.map(seen))));
  }

  private Bag first(Bag bag, Term count) {
    if (count.contains(Term.Row.class::isInstance)) {
      throw Refusal.of("a LIMIT that differs from group to group").toException();
    }
    return bag.first(scope.expr(count));
  }
}
