package dev.duroc.translate.sql;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.plan.BoundRelation;
import dev.duroc.translate.sql.query.Expr;
import dev.duroc.translate.sql.query.FromItem;
import dev.duroc.translate.sql.query.SqlTable;
import dev.duroc.translate.sql.scalar.CaseTranslator;
import dev.duroc.translate.sql.scalar.PigCastTranslator;
import dev.duroc.translate.sql.scalar.ScalarOperatorTranslator;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Combines the inputs of a GROUP or a COGROUP into one table, in which each key is a column. */
record GroupInputs(RelationTranslator relations, BoundRelation relation, BoundOperator.Group node) {
  private record Input(SelectContext context, TranslatedValue key, List<Expr> keys) {}

  GroupTranslator.Members members() {
    List<Input> inputs = node.inputs().stream().map(this::open).toList();
    return inputs.size() == 1 ? single(inputs.get(0)) : multiple(inputs);
  }

  /** The label that marks the rows of one input of a COGROUP. */
  static Expr labelOf(BoundOperator.Group node, int input) {
    return Expr.text(
        requireNonNullElse(node.inputs().get(input).input().alias(), "input " + (input + 1)));
  }

  private Input open(BoundOperator.Keyed keyed) {
    SelectContext context = relations.rows(keyed.input()).open(relations.syntax());
    ExpressionTranslator expressions = relations.scope(keyed.input(), context);
    List<TranslatedValue> parts = keyed.keys().stream().map(expressions::value).toList();
    TranslatedValue key = node.composite() ? new TranslatedValue.Tuple(parts) : parts.get(0);
    return new Input(context, key, expressions.columns(key));
  }

  private GroupTranslator.Members single(Input input) {
    SelectContext context = input.context();
    RowOrder order = context.order().explicit() ? context.order() : RowOrder.NONE;
    TranslatedValue row = new TranslatedValue.Tuple(List.of(context.row()));
    List<Expr> keys =
        input.keys().stream().filter(key -> !(key instanceof Expr.Literal)).distinct().toList();
    if (context.select().from().size() == 1 && keys.stream().allMatch(Expr.Ref.class::isInstance)) {
      SqlRelation rows = relations.rows(node.inputs().get(0).input());
      return new GroupTranslator.Members(
          new SqlRelation(rows.table(), rows.alias(), row, order), input.key(), keys, null);
    }
    context.select().sourceComments().addAll(relations.sourceComments(relation));
    OutputColumns outputs =
        new OutputColumns(
            SqlTable.named(RelationTranslator.nameOf(relation), List.of(context.select()))
                .withStar());
    TranslatedValue key =
        input.key().map(expr -> new TranslatedValue.Single(outputs.addOptional("group_key", expr)));
    return new GroupTranslator.Members(
        outputs.rows(outputs.addOptional(row, null), order),
        key,
        keys.stream().map(outputs::addOptional).toList(),
        null);
  }

  private GroupTranslator.Members multiple(List<Input> inputs) {
    SqlTable table =
        SqlTable.named(
            RelationTranslator.nameOf(relation),
            inputs.stream().map(input -> input.context().select()).toList());
    FromItem source = new FromItem(table);
    Input first = inputs.get(0);
    first.context().select().sourceComments().addAll(relations.sourceComments(relation));
    List<Expr> labels = IntStream.range(0, inputs.size()).mapToObj(i -> labelOf(node, i)).toList();
    Expr label = source.get(table.addColumn("origin", labels));
    List<Expr> parts = new ArrayList<>();
    for (Expr key : first.keys()) {
      List<Expr> values =
          new PigCastTranslator(first.context().sql())
              .toCommonType(Lists.transform(inputs, input -> input.keys().get(parts.size())));
      boolean constant =
          key instanceof Expr.Literal && key.isNeverNull() && values.stream().allMatch(key::equals);
      parts.add(
          constant
              ? key
              : source.get(
                  table.addColumn(
                      key instanceof Expr.Ref ? OutputColumns.nameOf(key) : "group_key", values)));
    }
    List<Expr> keys = new ArrayList<>(parts.stream().filter(Expr.Ref.class::isInstance).toList());
    if (!keys.stream().allMatch(Expr::isNeverNull)) {
      first
          .context()
          .sql()
          .note(
              "NULL keys of different inputs never match, so each input has its own group for them.");
      List<Expr> nullKeyLabels =
          IntStream.range(0, inputs.size())
              .mapToObj(
                  i ->
                      CaseTranslator.of(
                          List.of(
                              ScalarOperatorTranslator.or(
                                  inputs.get(i).keys().stream()
                                      .map(ScalarOperatorTranslator::isNull)
                                      .toList()),
                              labels.get(i)),
                          Expr.nullOf(TypeKind.CHARARRAY)))
              .toList();
      keys.add(source.get(table.addColumn("null_key_of", nullKeyLabels)));
    }
    List<TranslatedValue> tuples = new ArrayList<>();
    for (Input input : inputs) {
      int own = tuples.size();
      String prefix = RelationTranslator.nameOf(node.inputs().get(own).input()) + "_";
      tuples.add(
          input
              .context()
              .row()
              .map(
                  expr ->
                      new TranslatedValue.Single(
                          source.get(
                              table.addOptionalColumn(
                                  prefix + OutputColumns.nameOf(expr),
                                  IntStream.range(0, inputs.size())
                                      .mapToObj(i -> i == own ? expr : Expr.nullOf(expr.kind()))
                                      .toList())))));
    }
    TranslatedValue key =
        node.composite()
            ? new TranslatedValue.Tuple(Lists.transform(parts, TranslatedValue.Single::new))
            : new TranslatedValue.Single(parts.get(0));
    return new GroupTranslator.Members(
        new SqlRelation(table, null, new TranslatedValue.Tuple(tuples), RowOrder.NONE),
        key,
        keys,
        label);
  }
}
