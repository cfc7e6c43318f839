package dev.duroc.translate.sql;

import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.plan.BoundGenerate;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.plan.BoundRelation;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlKind;

/** FOREACH. */
record ForeachTranslator(
    RelationTranslator relations, BoundRelation relation, BoundOperator.Generate node) {
  SqlRelation rows() {
    SelectContext context =
        ofBagAlone()
            .orElseGet(
                () ->
                    relations.over(
                        node.input(),
                        expressions -> generate(expressions, node.generate().unnests())));
    context.select().quotes().addAll(relations.sourceComments(relation));
    return context.close(RelationTranslator.nameOf(relation), relation.schema());
  }

  private void generate(ExpressionTranslator start, List<BoundGenerate.Unnest> unnests) {
    ExpressionTranslator expressions = start;
    for (BoundGenerate.Unnest unnest : unnests) {
      expressions =
          expressions.with(unnest.row(), new FlattenTranslator(expressions).join(unnest.bag()));
    }
    TranslatedValue row = expressions.value(node.generate().tuple());
    expressions.context().set(row, expressions.context().order());
  }

  /**
   * A FLATTEN of a group's bag needs no row for the group: the bag's own rows have its key, and a
   * window over them gives its aggregates.
   */
  private Optional<SelectContext> ofBagAlone() {
    List<BoundGenerate.Unnest> unnests = node.generate().unnests();
    if (unnests.isEmpty()
        || !(node.input().node() instanceof BoundOperator.Group)
        || !relations.grouping(node.input()).keepsAll()) {
      return Optional.empty();
    }
    BoundExpression flattened = unnests.get(0).bag();
    if (flattened instanceof BoundExpression.Apply choice
        && choice.operator().getKind() == SqlKind.CASE) {
      return Optional.empty();
    }
    BagTranslator bags =
        new BagTranslator(
            relations.scope(node.input(), relations.rows(node.input()).open(relations.syntax())));
    BagQuery bag = bags.of(flattened).settled();
    TranslatedValue.Grouped first =
        (TranslatedValue.Grouped)
            ((TranslatedValue.Tuple) bags.expressions().context().row()).fields().get(1);
    if (bag.reach() != BagQuery.Reach.LINKED || !bag.link().equals(first.link())) {
      return Optional.empty();
    }
    SelectContext context = bag.filtered().context();
    context.select().quotes().addAll(relations.sourceComments(node.input()));
    context.set(bag.tuple(), RowOrder.ascending(bag.keys(), false).then(bag.order()));
    ExpressionTranslator expressions = bags.inside(bag).with(unnests.get(0).row(), bag.tuple());
    BoundExpression whole =
        ExpressionTranslator.nameOf(flattened).equals("BAG_MAP")
            ? flattened.operands().get(0)
            : flattened;
    if (unnests.size() == 1
        && whole instanceof BoundExpression.Get field
        && field.tuple() == node.input().row()) {
      BagQuery members = relations.grouping(node.input()).bag(field.position() - 1, bag.link());
      BagQuery same =
          new BagQuery(
              bag.name(),
              bag.reach(),
              context,
              bag.keys(),
              bag.keys(),
              List.of(),
              members.tuple().in(context.select().from().get(0).source()),
              RowOrder.NONE,
              false,
              null);
      context
          .totals()
          .put(
              new BagAggregateTranslator(expressions).keyOf(whole),
              new BagAggregateTranslator.Totals(same, null, null));
    }
    generate(expressions, unnests.subList(1, unnests.size()));
    return Optional.of(context);
  }
}
