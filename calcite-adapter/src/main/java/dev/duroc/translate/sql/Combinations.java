package dev.duroc.translate.sql;

import static dev.duroc.builtin.form.Dialect.MYSQL;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import dev.duroc.builtin.type.Kind;
import dev.duroc.builtin.type.Schema;
import dev.duroc.latin.plan.Node;
import dev.duroc.latin.plan.Relation;
import dev.duroc.latin.plan.Term;
import dev.duroc.translate.sql.query.Expr;
import dev.duroc.translate.sql.query.Select;
import dev.duroc.translate.sql.query.Source;
import dev.duroc.translate.sql.query.Table;
import dev.duroc.translate.sql.scalar.Conversions;
import dev.duroc.translate.sql.scalar.Operators;
import dev.duroc.translate.sql.scalar.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** JOIN, CROSS and UNION. */
record Combinations(Relations relations, Relation relation) {
  Rows join(Node.Join join) {
    JoinRelType type = join.type();
    if (type == JoinRelType.FULL && relations.lexicon().dialect() == MYSQL) {
      throw Refusal.in(MYSQL, "a FULL OUTER JOIN").toException();
    }
    Frame frame = new Frame(relations.lexicon());
    Scope scope = new Scope(relations, frame, Map.of());
    List<Value> rows = new ArrayList<>();
    List<Expr> firstKeys = List.of();
    for (Node.Keyed keyed : join.inputs()) {
      boolean padded = rows.isEmpty() ? type.generatesNullsOnLeft() : type.generatesNullsOnRight();
      Rows input = keyed(keyed);
      Source source = input.mention(padded);
      List<Value> parts = new Tuples(scope).fields(input.row().in(source));
      List<Expr> keys =
          keyed.keys().stream()
              .flatMap(
                  key ->
                      scope
                          .columns(
                              parts.size() > 1
                                  ? parts.get(1 + keyed.keys().indexOf(key))
                                  : scope.with(keyed.input().row(), parts.get(0)).value(key))
                          .stream())
              .toList();
      List<Expr> on = new ArrayList<>();
      for (int i = 0; !rows.isEmpty() && i < keys.size(); i++) {
        on.add(new Operators(frame.sql()).compare(SqlKind.EQUALS, firstKeys.get(i), keys.get(i)));
      }
      firstKeys = rows.isEmpty() ? keys : firstKeys;
      frame.select().from().add(new Select.Join(type, source, on));
      rows.add(padded ? withoutBags(parts.get(0)) : parts.get(0));
    }
    frame.set(new Tuples(scope).concatenated(rows), Order.NONE);
    frame.select().quotes().addAll(relations.quotes(relation));
    return frame.offer(Relations.nameOf(relation), relation.schema());
  }

  /** An input whose row is its tuple, followed by its keys if an ON cannot work them out. */
  private Rows keyed(Node.Keyed keyed) {
    Rows rows = relations.rows(keyed.input());
    if (keyed.keys().stream()
        .noneMatch(
            key ->
                key.contains(term -> term instanceof Term.Fold || term instanceof Term.Scalar))) {
      return new Rows(rows.table(), rows.alias(), new Value.Tuple(List.of(rows.row())), Order.NONE);
    }
    Frame frame = rows.open(relations.lexicon());
    Scope scope = relations.scope(keyed.input(), frame);
    frame.set(
        new Value.Tuple(
            Stream.concat(Stream.of(frame.row()), keyed.keys().stream().map(scope::value))
                .toList()),
        Order.NONE);
    return frame.offer(Relations.nameOf(keyed.input()) + "_keyed", null);
  }

  private static Value withoutBags(Value value) {
    if (value instanceof Value.Tuple tuple) {
      return new Value.Tuple(
          tuple.fields().stream().map(Combinations::withoutBags).toList(), tuple.ragged());
    }
    return value instanceof Value.Single single && single.value() instanceof Expr.Ref
        ? value
        : new Value.Lacking("a bag, or the key of GROUP ALL, on the padded side of an outer JOIN");
  }

  Rows union(Node.Union union) {
    List<Frame> frames = union.inputs().stream().map(this::branch).toList();
    frames.get(0).select().quotes().addAll(relations.quotes(relation));
    Table table =
        Table.named(Relations.nameOf(relation), frames.stream().map(Frame::select).toList());
    Scope scope = new Scope(relations, frames.get(0), Map.of());
    return new Rows(
        table,
        null,
        united(table, scope, frames.stream().map(Frame::row).toList(), relation.schema()),
        Order.NONE);
  }

  /** The FOREACH with which the binder gives an input the union's schema needs no table. */
  private Frame branch(Relation input) {
    if (input.alias() == null
        && input.node() instanceof Node.Generate conform
        && conform.generator().unnests().isEmpty()) {
      Frame frame = relations.rows(conform.input()).open(relations.lexicon());
      frame.set(
          relations.scope(conform.input(), frame).value(conform.generator().tuple()), Order.NONE);
      return frame;
    }
    return relations.rows(input).open(relations.lexicon());
  }

  private Value united(Table table, Scope scope, List<Value> rows, @Nullable Schema schema) {
    Tuples tuples = new Tuples(scope);
    int width = rows.stream().mapToInt(row -> tuples.fields(row).size()).max().orElseThrow();
    if (rows.stream().anyMatch(row -> tuples.fields(row).size() < width)) {
      scope
          .sql()
          .at(relation.span())
          .warn("in Pig each row keeps its own width. Here the shorter ones end in NULLs.");
    }
    List<Value> fields = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      List<Value> values =
          rows.stream()
              .map(
                  row ->
                      requireNonNull(
                          Iterables.get(
                              tuples.fields(row),
                              fields.size(),
                              new Value.Single(Expr.nullOf(Kind.BYTEARRAY)))))
              .toList();
      if (values.stream().allMatch(Value.Single.class::isInstance)) {
        List<Expr> exprs =
            new Conversions(scope.sql()).alike(values.stream().map(Value::expr).toList());
        String name = schema == null ? null : Export.namesOf(schema).get(i);
        fields.add(
            new Value.Single(
                new Source(table)
                    .get(
                        table.show(
                            requireNonNullElse(name, Export.nameOf(values.get(0).expr())),
                            exprs))));
      } else if (values.stream().allMatch(Value.Tuple.class::isInstance)) {
        fields.add(
            united(table, scope, values, schema == null ? null : schema.get(i).type().fields()));
      } else {
        fields.add(
            values.stream()
                .filter(Value.Lacking.class::isInstance)
                .findFirst()
                .orElse(new Value.Lacking("a bag that has come through a UNION")));
      }
    }
    rows.forEach(
        row -> {
          if (row instanceof Value.Tuple tuple && tuple.ragged() != null) {
            relations.loads().requireWidth(tuple.ragged().load());
          }
        });
    return new Value.Tuple(fields);
  }
}
