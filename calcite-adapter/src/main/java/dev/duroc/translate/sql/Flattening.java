package dev.duroc.translate.sql;

import dev.duroc.builtin.type.Kind;
import dev.duroc.latin.plan.Term;
import dev.duroc.translate.sql.query.Expr;
import dev.duroc.translate.sql.query.Select;
import dev.duroc.translate.sql.query.Source;
import dev.duroc.translate.sql.scalar.Choices;
import dev.duroc.translate.sql.scalar.Conversions;
import dev.duroc.translate.sql.scalar.Operators;
import dev.duroc.translate.sql.scalar.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.sql.SqlKind;

/** FLATTEN of a bag, which joins each row to its bag's. */
record Flattening(Scope scope) {
  /** Adds the bag's rows to the scope's SELECT, and gives their tuple. */
  Value join(Term term) {
    Frame frame = scope.frame();
    frame.requireUngrouped();
    if (term instanceof Term.Apply choice
        && choice.operator().getKind() == SqlKind.CASE
        && choice.operands().size() == 5) {
      return either(choice.operands());
    } else if (term instanceof Term.Get && scope.value(term) instanceof Value.Deferred deferred) {
      return new Flattening(scope.of(deferred)).join(deferred.term());
    }
    if (Scope.nameOf(term).matches("BAG_(FLAT_)?MAP")
        && term.operands().get(1) instanceof Term.Each each
        && each.contains(part -> part instanceof Term.Row && part != each.row())) {
      // It pairs each tuple with something outside the bag, as a nested CROSS does.
      Scope both = scope.with(each.row(), join(term.operands().get(0)));
      return each.body().kind() == Kind.BAG
          ? new Flattening(both).join(each.body())
          : both.value(each.body());
    }
    Bag bag = new Bags(scope).of(term).settled();
    if (bag.reach() == Bag.Reach.LATERAL) {
      return lateral(bag);
    }
    bag = bag.frame().select().from().size() > 1 ? bag.closed(bag.name() + "_rows", null) : bag;
    Select own = bag.frame().select();
    frame
        .select()
        .from()
        .add(
            new Select.Join(
                JoinRelType.INNER, own.from().get(0).source(), bag.belonging(frame.sql())));
    frame.select().where().addAll(bag.filtered().frame().select().where());
    frame.set(
        frame.row(), frame.order().then(Order.ascending(bag.link(), false)).then(bag.order()));
    return bag.tuple();
  }

  private Value lateral(Bag bag) {
    Select select = scope.frame().select();
    Select own = bag.frame().select();
    select.from().addAll(own.from());
    select.notes().addAll(own.notes());
    select.warnings().addAll(own.warnings());
    List<Expr> conditions = bag.filtered().frame().select().where();
    if (bag.isNull() == null) {
      select.where().addAll(conditions);
    } else if (own.from().stream().allMatch(join -> join.type() == JoinRelType.LEFT)) {
      select.notes().add("FLATTEN of a NULL bag keeps its row, and that of an empty bag does not.");
      select.where().add(Expr.test("$0 OR $1", Expr.all(conditions), bag.isNull()));
    } else {
      throw Refusal.of("FLATTEN of this bag, which may be null,").toException();
    }
    return bag.tuple();
  }

  /** {@code FLATTEN(IsEmpty(b) ? null : b)}, which is how a COGROUP becomes an outer join. */
  private Value either(List<Term> operands) {
    boolean fillerFirst = isFiller(operands.get(1));
    Term filler = operands.get(fillerFirst ? 1 : 4);
    Bag rows = new Bags(scope).of(operands.get(fillerFirst ? 4 : 1)).settled();
    if (!isFiller(filler) || rows.reach() != Bag.Reach.LINKED) {
      throw Refusal.of("FLATTEN of a choice between these bags").toException();
    }
    Expr test = scope.expr(operands.get(0));
    Expr filled = fillerFirst ? test : Operators.not(test);
    Value marked = new Value.Tuple(List.of(rows.tuple(), new Value.Single(Expr.of(Kind.INT, "1"))));
    Bag bag = rows.with(marked).closed(rows.name() + "_rows", null);
    Source source = bag.frame().select().from().get(0).source().padded();
    Tuples tuples = new Tuples(scope);
    List<Value> found = tuples.fields(bag.tuple().in(source));
    List<Expr> on = new ArrayList<>(List.of(Operators.not(filled)));
    IntStream.range(0, bag.keys().size())
        .forEach(i -> on.add(scope.sql().same(source.adopt(bag.keys().get(i)), bag.link().get(i))));
    Select select = scope.frame().select();
    select.from().add(new Select.Join(JoinRelType.LEFT, source, on));
    select
        .where()
        .add(Expr.test("COALESCE($0, TRUE) OR $1 IS NOT NULL", filled, found.get(1).expr()));
    if (filler instanceof Term.Constant) {
      return found.get(0);
    }
    Value constant = new Bags(scope).of(filler).tuple();
    List<Value> fields = new ArrayList<>();
    for (Value field : tuples.fields(found.get(0))) {
      Expr fill =
          new Conversions(scope.sql())
              .cast(tuples.field(constant, fields.size()).expr(), field.expr().kind());
      fields.add(new Value.Single(Choices.of(List.of(filled, fill), field.expr())));
    }
    return new Value.Tuple(fields);
  }

  /** Whether a bag is null, or is written out and has one tuple. */
  private static boolean isFiller(Term bag) {
    return Scope.nameOf(bag).matches("RETYPE|CAST_TO_BAG")
        ? isFiller(bag.operands().get(0))
        : bag instanceof Term.Constant
            || (Scope.nameOf(bag).equals("TOBAG") && bag.operands().size() == 1);
  }
}
