package dev.duroc.translate.sql;

import static dev.duroc.builtin.form.Dialect.BIGQUERY;
import static dev.duroc.builtin.form.Dialect.HIVE;
import static dev.duroc.builtin.form.Dialect.MYSQL;

import dev.duroc.builtin.form.Dialect;
import dev.duroc.builtin.type.Kind;
import dev.duroc.latin.plan.Generator;
import dev.duroc.latin.plan.Node;
import dev.duroc.translate.sql.query.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Gives CUBE its own GROUP BY. The binder has made it a FLATTEN of each row's combinations. */
final class Cubes {
  private Cubes() {}

  /** Starts a SELECT with a row for each group, if this is a CUBE and the dialect has it. */
  static Optional<Frame> open(Relations relations, Grouping grouping, Node.Group group) {
    Dialect dialect = relations.lexicon().dialect();
    if (!(group.inputs().get(0).input().node() instanceof Node.Generate copies)
        || copies.generator().unnests().stream()
            .noneMatch(unnest -> Scope.nameOf(unnest.bag()).matches("CUBE|ROLLUP"))
        || dialect == MYSQL
        || (copies.generator().unnests().size() > 1 && dialect.isOneOf(HIVE, BIGQUERY))) {
      return Optional.empty();
    }
    Frame filling = relations.rows(copies.input()).open(relations.lexicon());
    filling.sql().note("In a cube NULL means every value, so a missing text becomes 'unknown'.");
    Scope scope = relations.scope(copies.input(), filling);
    for (Generator.Unnest unnest : copies.generator().unnests()) {
      scope =
          scope.with(
              unnest.row(),
              new Value.Tuple(unnest.bag().operands().stream().map(scope::value).toList()));
    }
    filling.set(scope.value(copies.generator().tuple()), Order.NONE);
    Frame frame =
        filling
            .offer("dimensions", copies.generator().tuple().type().fields())
            .open(relations.lexicon());
    List<Value> fields = ((Value.Tuple) frame.row()).fields();
    List<Expr> keys = new ArrayList<>();
    for (Generator.Unnest unnest : copies.generator().unnests()) {
      List<Expr> set =
          fields.subList(keys.size(), keys.size() + unnest.bag().operands().size()).stream()
              .map(Value::expr)
              .toList();
      frame
          .select()
          .groupBy()
          .add(Expr.of(Kind.TUPLE, Scope.nameOf(unnest.bag()) + " ($0)", Expr.list(set)));
      keys.addAll(set);
    }
    Grouping.requireRows(frame);
    Bag bag =
        new Bag(
            "cube",
            Bag.Reach.AT_HAND,
            frame,
            keys,
            List.of(),
            List.of(),
            frame.row(),
            Order.NONE,
            false,
            null);
    Value key = group.composite() ? new Value.Tuple(fields.subList(0, keys.size())) : fields.get(0);
    frame.set(grouping.row(key, keys), Order.ascending(keys, false));
    frame.group(new Grouping.AtHand(grouping, List.of(bag), keys));
    return Optional.of(frame);
  }
}
