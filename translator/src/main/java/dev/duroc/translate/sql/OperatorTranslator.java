package dev.duroc.translate.sql;

import dev.duroc.builtin.type.TypeKind;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.plan.BoundRelation;
import dev.duroc.translate.sql.query.Expr;
import dev.duroc.translate.sql.query.Select;
import dev.duroc.translate.sql.query.SqlTable;
import dev.duroc.translate.sql.scalar.ExprBuilder;
import dev.duroc.translate.sql.scalar.ScalarOperatorTranslator;
import dev.duroc.translate.sql.scalar.SqlAggregateBuilder;
import dev.duroc.translate.sql.scalar.TranslationErrors;
import java.util.List;

/** Translates the operator that makes one relation. */
record OperatorTranslator(RelationTranslator relations, BoundRelation relation)
    implements BoundOperator.Visitor<SqlRelation> {
  @Override
  public SqlRelation visit(BoundOperator.Load node) {
    return relations.loads().files(relation, node, relations);
  }

  @Override
  public SqlRelation visit(BoundOperator.Planned node) {
    return relations.loads().table(relation, node);
  }

  @Override
  public SqlRelation visit(BoundOperator.Generate node) {
    return new ForeachTranslator(relations, relation, node).rows();
  }

  @Override
  public SqlRelation visit(BoundOperator.Filter node) {
    if (ExpressionTranslator.nameOf(node.condition()).equals("ASSERT")) {
      return asserted(node.input(), node.condition().operands().get(0));
    }
    SelectContext context =
        quoting(
            relations.over(
                node.input(),
                expressions -> {
                  Select select = expressions.context().select();
                  Expr condition = expressions.expr(node.condition());
                  (expressions.context().groups() == null ? select.where() : select.having())
                      .add(condition);
                }));
    return context.groups() == null
        ? context.passOn(name())
        : context.close(name(), relation.schema());
  }

  private SqlRelation asserted(BoundRelation input, BoundExpression condition) {
    SelectContext violations = open(input);
    Expr holds = relations.scope(input, violations).expr(condition);
    violations.select().where().add(ScalarOperatorTranslator.isNotTrue(holds));
    SqlTable check = SqlTable.inline("check", List.of(new Select(), violations.select()));
    check.show("", List.of(Expr.number(1), Expr.number(1)));
    SelectContext context = quoting(open(input));
    context
        .sql()
        .note(
            "SQL has no ASSERT. A row that fails it gives this subquery two rows, which is an error.");
    context.select().where().add(Expr.test("$0 = 1", new Expr.Subquery(check)));
    return context.passOn(name() + "_checked");
  }

  @Override
  public SqlRelation visit(BoundOperator.Group node) {
    SelectContext context = relations.grouping(relation).open();
    if (context.select().groupBy().isEmpty()) {
      // With no aggregate among its columns, some dialects would not take it for one group.
      OutputColumns export = new OutputColumns(SqlTable.named(name(), List.of(context.select())));
      export
          .table()
          .show(
              "size",
              List.of(new SqlAggregateBuilder(context.sql(), List.of(), false).countRows()));
      return export.rows(export.offered(context.row(), relation.schema()), context.order());
    }
    return context.offer(name(), relation.schema());
  }

  @Override
  public SqlRelation visit(BoundOperator.Join node) {
    return new JoinAndUnionTranslator(relations, relation).join(node);
  }

  @Override
  public SqlRelation visit(BoundOperator.Union node) {
    return new JoinAndUnionTranslator(relations, relation).union(node);
  }

  @Override
  public SqlRelation visit(BoundOperator.Distinct node) {
    SelectContext context = quoting(open(node.input()));
    context.select().distinct();
    context.set(
        context.row(),
        RowOrder.ascending(relations.scope(node.input(), context).columns(context.row()), false));
    return context.close(name(), relation.schema());
  }

  @Override
  public SqlRelation visit(BoundOperator.Order node) {
    SqlRelation rows = relations.rows(node.input());
    SelectContext context = open(node.input());
    RowOrder order =
        new RowOrder(
            keys(node.input(), node.keys(), context), true, relations.sourceComments(relation));
    if (order.keys().stream().noneMatch(key -> key.value() instanceof Expr.Form)) {
      return new SqlRelation(rows.table(), rows.alias(), rows.row(), order);
    }
    context.set(context.row(), order);
    return context.passOn(name());
  }

  @Override
  public SqlRelation visit(BoundOperator.Limit node) {
    SelectContext context = open(node.input());
    context.select().orderBy().addAll(context.order().in(context));
    if (context.order().keys().isEmpty()) {
      context.sql().note("With no ORDER before it, LIMIT may keep any rows.");
    }
    context.select().limit(node.count());
    return quoting(context).passOn(name());
  }

  @Override
  public SqlRelation visit(BoundOperator.Rank node) {
    SelectContext context = open(node.input());
    ExprBuilder sql = context.sql();
    Expr rank =
        node.keys().isEmpty()
            ? sql.rowNumber(List.of(), context.order().in(context))
            : sql.over(
                Expr.of(TypeKind.LONG, node.dense() ? "DENSE_RANK()" : "RANK()").neverNull(),
                List.of(),
                new RowOrder(keys(node.input(), node.keys(), context), true, List.of())
                    .in(context));
    TupleTranslator tuples = new TupleTranslator(relations.scope(node.input(), context));
    context.set(
        tuples.concatenated(
            List.of(
                new TranslatedValue.Tuple(List.of(new TranslatedValue.Single(rank))),
                context.row())),
        RowOrder.ascending(List.of(rank), true));
    return quoting(context).close(name(), relation.schema());
  }

  @Override
  public SqlRelation visit(BoundOperator.Stream node) {
    throw TranslationErrors.of("STREAM")
        .because("it runs a program")
        .fix("say the same with Pig's builtins, or STORE what it gives and translate the rest")
        .toException();
  }

  private List<RowOrder.Key> keys(
      BoundRelation input, List<BoundOperator.Key> keys, SelectContext context) {
    ExpressionTranslator expressions = relations.scope(input, context);
    return keys.stream()
        .flatMap(
            key ->
                expressions.columns(expressions.value(key.value())).stream()
                    .map(column -> new RowOrder.Key(column, key.descending())))
        .toList();
  }

  private SelectContext open(BoundRelation input) {
    return relations.rows(input).open(relations.syntax());
  }

  private SelectContext quoting(SelectContext context) {
    context.select().quotes().addAll(relations.sourceComments(relation));
    return context;
  }

  private String name() {
    return RelationTranslator.nameOf(relation);
  }
}
