package dev.duroc.translate.sql;

import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.plan.BoundGenerate;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.plan.BoundRelation;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlKind;

/** Translates FOREACH to a SELECT. */
record ForeachTranslator(
    RelationTranslator relations, BoundRelation relation, BoundOperator.Generate node) {
  SqlRelation rows() {
    SelectContext context =
        fromBagRows()
            .orElseGet(
                () ->
                    relations.over(
                        node.input(),
                        expressions -> generate(expressions, node.generate().unnests())));
    context.select().sourceComments().addAll(relations.sourceComments(relation));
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
   * Translates a FLATTEN of a group's bag without a row for the group, where possible: the bag's
   * own rows have the key, and a window over them computes the aggregates.
   */
  private Optional<SelectContext> fromBagRows() {
    List<BoundGenerate.Unnest> unnests = node.generate().unnests();
    if (unnests.isEmpty()
        || !(node.input().node() instanceof BoundOperator.Group)
        || !relations.grouping(node.input()).keepsAllKeys()) {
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
    BagQuery bag = bags.of(flattened).applyDistinct();
    TranslatedValue.GroupBag first =
        (TranslatedValue.GroupBag)
            ((TranslatedValue.Tuple) bags.expressions().context().row()).fields().get(1);
    if (bag.access() != BagQuery.Access.JOINED || !bag.ownerKeys().equals(first.ownerKeys())) {
      return Optional.empty();
    }
    SelectContext context = bag.applyConditions().context();
    context.select().sourceComments().addAll(relations.sourceComments(node.input()));
    context.set(bag.tuple(), RowOrder.ascending(bag.keys(), false).then(bag.order()));
    ExpressionTranslator expressions = bags.inside(bag).with(unnests.get(0).row(), bag.tuple());
    BoundExpression whole =
        ExpressionTranslator.nameOf(flattened).equals("BAG_MAP")
            ? flattened.operands().get(0)
            : flattened;
    if (unnests.size() == 1
        && whole instanceof BoundExpression.FieldAccess field
        && field.tuple() == node.input().row()) {
      BagQuery members =
          relations.grouping(node.input()).bag(field.position() - 1, bag.ownerKeys());
      BagQuery same =
          new BagQuery(
              bag.name(),
              bag.access(),
              context,
              bag.keys(),
              bag.keys(),
              List.of(),
              members.tuple().in(context.select().from().get(0).source()),
              RowOrder.NONE,
              false,
              null);
      context
          .aggregateSources()
          .put(
              new BagAggregateTranslator(expressions).keyOf(whole),
              new BagAggregateTranslator.AggregateSource(same, null, null));
    }
    generate(expressions, unnests.subList(1, unnests.size()));
    return Optional.of(context);
  }
}
