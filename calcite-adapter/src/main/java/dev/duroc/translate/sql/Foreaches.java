package dev.duroc.translate.sql;

import dev.duroc.latin.plan.Generator;
import dev.duroc.latin.plan.Node;
import dev.duroc.latin.plan.Relation;
import dev.duroc.latin.plan.Term;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlKind;

/** FOREACH. */
record Foreaches(Relations relations, Relation relation, Node.Generate node) {
  Rows rows() {
    Frame frame =
        ofBagAlone()
            .orElseGet(
                () ->
                    relations.over(
                        node.input(), scope -> generate(scope, node.generator().unnests())));
    frame.select().quotes().addAll(relations.quotes(relation));
    return frame.close(Relations.nameOf(relation), relation.schema());
  }

  private void generate(Scope start, List<Generator.Unnest> unnests) {
    Scope scope = start;
    for (Generator.Unnest unnest : unnests) {
      scope = scope.with(unnest.row(), new Flattening(scope).join(unnest.bag()));
    }
    Value row = scope.value(node.generator().tuple());
    scope.frame().set(row, scope.frame().order());
  }

  /**
   * A FLATTEN of a group's bag needs no row for the group: the bag's own rows have its key, and a
   * window over them gives its aggregates.
   */
  private Optional<Frame> ofBagAlone() {
    List<Generator.Unnest> unnests = node.generator().unnests();
    if (unnests.isEmpty()
        || !(node.input().node() instanceof Node.Group)
        || !relations.grouping(node.input()).keepsAll()) {
      return Optional.empty();
    }
    Term flattened = unnests.get(0).bag();
    if (flattened instanceof Term.Apply choice && choice.operator().getKind() == SqlKind.CASE) {
      return Optional.empty();
    }
    Bags bags =
        new Bags(
            relations.scope(node.input(), relations.rows(node.input()).open(relations.lexicon())));
    Bag bag = bags.of(flattened).settled();
    Value.Grouped first =
        (Value.Grouped) ((Value.Tuple) bags.scope().frame().row()).fields().get(1);
    if (bag.reach() != Bag.Reach.LINKED || !bag.link().equals(first.link())) {
      return Optional.empty();
    }
    Frame frame = bag.filtered().frame();
    frame.select().quotes().addAll(relations.quotes(node.input()));
    frame.set(bag.tuple(), Order.ascending(bag.keys(), false).then(bag.order()));
    Scope scope = bags.inside(bag).with(unnests.get(0).row(), bag.tuple());
    Term whole =
        Scope.nameOf(flattened).equals("BAG_MAP") ? flattened.operands().get(0) : flattened;
    if (unnests.size() == 1
        && whole instanceof Term.Get field
        && field.tuple() == node.input().row()) {
      Bag members = relations.grouping(node.input()).bag(field.position() - 1, bag.link());
      Bag same =
          new Bag(
              bag.name(),
              bag.reach(),
              frame,
              bag.keys(),
              bag.keys(),
              List.of(),
              members.tuple().in(frame.select().from().get(0).source()),
              Order.NONE,
              false,
              null);
      frame.totals().put(new Folds(scope).keyOf(whole), new Folds.Totals(same, null, null));
    }
    generate(scope, unnests.subList(1, unnests.size()));
    return Optional.of(frame);
  }
}
