package dev.duroc.translate.sql;

import dev.duroc.builtin.type.Kind;
import dev.duroc.latin.plan.Node;
import dev.duroc.latin.plan.Relation;
import dev.duroc.latin.plan.Term;
import dev.duroc.translate.sql.query.Expr;
import dev.duroc.translate.sql.query.Select;
import dev.duroc.translate.sql.query.Table;
import dev.duroc.translate.sql.scalar.Aggregates;
import dev.duroc.translate.sql.scalar.Operators;
import dev.duroc.translate.sql.scalar.Phrasing;
import dev.duroc.translate.sql.scalar.Refusal;
import java.util.List;

/** Translates the operator that makes one relation. */
record Operations(Relations relations, Relation relation) implements Node.Visitor<Rows> {
  @Override
  public Rows visit(Node.Load node) {
    return relations.loads().files(relation, node, relations);
  }

  @Override
  public Rows visit(Node.Planned node) {
    return relations.loads().table(relation, node);
  }

  @Override
  public Rows visit(Node.Generate node) {
    return new Foreaches(relations, relation, node).rows();
  }

  @Override
  public Rows visit(Node.Filter node) {
    if (Scope.nameOf(node.condition()).equals("ASSERT")) {
      return asserted(node.input(), node.condition().operands().get(0));
    }
    Frame frame =
        quoting(
            relations.over(
                node.input(),
                scope -> {
                  Select select = scope.frame().select();
                  Expr condition = scope.expr(node.condition());
                  (scope.frame().groups() == null ? select.where() : select.having())
                      .add(condition);
                }));
    return frame.groups() == null ? frame.passOn(name()) : frame.close(name(), relation.schema());
  }

  private Rows asserted(Relation input, Term condition) {
    Frame violations = open(input);
    Expr holds = relations.scope(input, violations).expr(condition);
    violations.select().where().add(Operators.isNotTrue(holds));
    Table check = Table.inline("check", List.of(new Select(), violations.select()));
    check.show("", List.of(Expr.number(1), Expr.number(1)));
    Frame frame = quoting(open(input));
    frame
        .sql()
        .note(
            "SQL has no ASSERT. A row that fails it gives this subquery two rows, which is an error.");
    frame.select().where().add(Expr.test("$0 = 1", new Expr.Subquery(check)));
    return frame.passOn(name() + "_checked");
  }

  @Override
  public Rows visit(Node.Group node) {
    Frame frame = relations.grouping(relation).open();
    if (frame.select().groupBy().isEmpty()) {
      // With no aggregate among its columns, some dialects would not take it for one group.
      Export export = new Export(Table.named(name(), List.of(frame.select())));
      export
          .table()
          .show("size", List.of(new Aggregates(frame.sql(), List.of(), false).countRows()));
      return export.rows(export.offered(frame.row(), relation.schema()), frame.order());
    }
    return frame.offer(name(), relation.schema());
  }

  @Override
  public Rows visit(Node.Join node) {
    return new Combinations(relations, relation).join(node);
  }

  @Override
  public Rows visit(Node.Union node) {
    return new Combinations(relations, relation).union(node);
  }

  @Override
  public Rows visit(Node.Distinct node) {
    Frame frame = quoting(open(node.input()));
    frame.select().distinct();
    frame.set(
        frame.row(),
        Order.ascending(relations.scope(node.input(), frame).columns(frame.row()), false));
    return frame.close(name(), relation.schema());
  }

  @Override
  public Rows visit(Node.Order node) {
    Rows rows = relations.rows(node.input());
    Frame frame = open(node.input());
    Order order =
        new Order(keys(node.input(), node.keys(), frame), true, relations.quotes(relation));
    if (order.keys().stream().noneMatch(key -> key.value() instanceof Expr.Form)) {
      return new Rows(rows.table(), rows.alias(), rows.row(), order);
    }
    frame.set(frame.row(), order);
    return frame.passOn(name());
  }

  @Override
  public Rows visit(Node.Limit node) {
    Frame frame = open(node.input());
    frame.select().orderBy().addAll(frame.order().in(frame));
    if (frame.order().keys().isEmpty()) {
      frame.sql().note("With no ORDER before it, LIMIT may keep any rows.");
    }
    frame.select().limit(node.count());
    return quoting(frame).passOn(name());
  }

  @Override
  public Rows visit(Node.Rank node) {
    Frame frame = open(node.input());
    Phrasing sql = frame.sql();
    Expr rank =
        node.keys().isEmpty()
            ? sql.rowNumber(List.of(), frame.order().in(frame))
            : sql.over(
                Expr.of(Kind.LONG, node.dense() ? "DENSE_RANK()" : "RANK()").neverNull(),
                List.of(),
                new Order(keys(node.input(), node.keys(), frame), true, List.of()).in(frame));
    Tuples tuples = new Tuples(relations.scope(node.input(), frame));
    frame.set(
        tuples.concatenated(List.of(new Value.Tuple(List.of(new Value.Single(rank))), frame.row())),
        Order.ascending(List.of(rank), true));
    return quoting(frame).close(name(), relation.schema());
  }

  @Override
  public Rows visit(Node.Stream node) {
    throw Refusal.of("STREAM")
        .because("it runs a program")
        .fix("say the same with Pig's builtins, or STORE what it gives and translate the rest")
        .toException();
  }

  private List<Order.Key> keys(Relation input, List<Node.Key> keys, Frame frame) {
    Scope scope = relations.scope(input, frame);
    return keys.stream()
        .flatMap(
            key ->
                scope.columns(scope.value(key.value())).stream()
                    .map(column -> new Order.Key(column, key.descending())))
        .toList();
  }

  private Frame open(Relation input) {
    return relations.rows(input).open(relations.lexicon());
  }

  private Frame quoting(Frame frame) {
    frame.select().quotes().addAll(relations.quotes(relation));
    return frame;
  }

  private String name() {
    return Relations.nameOf(relation);
  }
}
