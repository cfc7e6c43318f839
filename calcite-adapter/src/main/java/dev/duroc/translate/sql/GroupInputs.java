package dev.duroc.translate.sql;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.duroc.builtin.type.Kind;
import dev.duroc.latin.plan.Node;
import dev.duroc.latin.plan.Relation;
import dev.duroc.translate.sql.query.Expr;
import dev.duroc.translate.sql.query.Source;
import dev.duroc.translate.sql.query.Table;
import dev.duroc.translate.sql.scalar.Choices;
import dev.duroc.translate.sql.scalar.Conversions;
import dev.duroc.translate.sql.scalar.Operators;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Brings the inputs of a GROUP or a COGROUP into one table, in which each key is a column. */
record GroupInputs(Relations relations, Relation relation, Node.Group node) {
  private record Input(Frame frame, Value key, List<Expr> keys) {}

  Grouping.Members members() {
    List<Input> inputs = node.inputs().stream().map(this::open).toList();
    return inputs.size() == 1 ? single(inputs.get(0)) : several(inputs);
  }

  /** What the rows of one input of a COGROUP are marked with. */
  static Expr labelOf(Node.Group node, int input) {
    return Expr.text(
        requireNonNullElse(node.inputs().get(input).input().alias(), "input " + (input + 1)));
  }

  private Input open(Node.Keyed keyed) {
    Frame frame = relations.rows(keyed.input()).open(relations.lexicon());
    Scope scope = relations.scope(keyed.input(), frame);
    List<Value> parts = keyed.keys().stream().map(scope::value).toList();
    Value key = node.composite() ? new Value.Tuple(parts) : parts.get(0);
    return new Input(frame, key, scope.columns(key));
  }

  private Grouping.Members single(Input input) {
    Frame frame = input.frame();
    Order order = frame.order().stated() ? frame.order() : Order.NONE;
    Value row = new Value.Tuple(List.of(frame.row()));
    List<Expr> keys =
        input.keys().stream().filter(key -> !(key instanceof Expr.Literal)).distinct().toList();
    if (frame.select().from().size() == 1 && keys.stream().allMatch(Expr.Ref.class::isInstance)) {
      Rows rows = relations.rows(node.inputs().get(0).input());
      return new Grouping.Members(
          new Rows(rows.table(), rows.alias(), row, order), input.key(), keys, null);
    }
    frame.select().quotes().addAll(relations.quotes(relation));
    Export export =
        new Export(Table.named(Relations.nameOf(relation), List.of(frame.select())).withStar());
    Value key = input.key().map(expr -> new Value.Single(export.offered("group_key", expr)));
    return new Grouping.Members(
        export.rows(export.offered(row, null), order),
        key,
        keys.stream().map(export::offered).toList(),
        null);
  }

  private Grouping.Members several(List<Input> inputs) {
    Table table =
        Table.named(
            Relations.nameOf(relation),
            inputs.stream().map(input -> input.frame().select()).toList());
    Source source = new Source(table);
    Input first = inputs.get(0);
    first.frame().select().quotes().addAll(relations.quotes(relation));
    List<Expr> labels = IntStream.range(0, inputs.size()).mapToObj(i -> labelOf(node, i)).toList();
    Expr label = source.get(table.show("origin", labels));
    List<Expr> parts = new ArrayList<>();
    for (Expr key : first.keys()) {
      List<Expr> values =
          new Conversions(first.frame().sql())
              .alike(Lists.transform(inputs, input -> input.keys().get(parts.size())));
      boolean constant =
          key instanceof Expr.Literal && key.isNeverNull() && values.stream().allMatch(key::equals);
      parts.add(
          constant
              ? key
              : source.get(
                  table.show(key instanceof Expr.Ref ? Export.nameOf(key) : "group_key", values)));
    }
    List<Expr> keys = new ArrayList<>(parts.stream().filter(Expr.Ref.class::isInstance).toList());
    if (!keys.stream().allMatch(Expr::isNeverNull)) {
      first
          .frame()
          .sql()
          .note(
              "NULL keys of different inputs never meet, so each input has its own group for them.");
      List<Expr> apart =
          IntStream.range(0, inputs.size())
              .mapToObj(
                  i ->
                      Choices.of(
                          List.of(
                              Operators.any(
                                  inputs.get(i).keys().stream().map(Operators::isNull).toList()),
                              labels.get(i)),
                          Expr.nullOf(Kind.CHARARRAY)))
              .toList();
      keys.add(source.get(table.show("null_key_of", apart)));
    }
    List<Value> tuples = new ArrayList<>();
    for (Input input : inputs) {
      int own = tuples.size();
      String prefix = Relations.nameOf(node.inputs().get(own).input()) + "_";
      tuples.add(
          input
              .frame()
              .row()
              .map(
                  expr ->
                      new Value.Single(
                          source.get(
                              table.offer(
                                  prefix + Export.nameOf(expr),
                                  IntStream.range(0, inputs.size())
                                      .mapToObj(i -> i == own ? expr : Expr.nullOf(expr.kind()))
                                      .toList())))));
    }
    Value key =
        node.composite()
            ? new Value.Tuple(Lists.transform(parts, Value.Single::new))
            : new Value.Single(parts.get(0));
    return new Grouping.Members(
        new Rows(table, null, new Value.Tuple(tuples), Order.NONE), key, keys, label);
  }
}
