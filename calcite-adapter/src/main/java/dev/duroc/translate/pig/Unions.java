package dev.duroc.translate.pig;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.Lists;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Input;
import dev.duroc.latin.syntax.Lexicon;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.translate.pig.expression.Keys;
import dev.duroc.translate.pig.expression.Term;
import dev.duroc.translate.pig.plan.Caption;
import dev.duroc.translate.pig.plan.Demand;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Union;

/** UNION ALL is Pig's UNION, once every side has the same fields in the same types. */
final class Unions {
  private Unions() {}

  static Relation translate(Union union, Translation translation) {
    Script script = translation.script();
    List<Relation> sides = new ArrayList<>();
    collect(union, sides, translation);
    Caption caption = translation.caption(union);
    Demand demand = translation.demand(union);
    List<SortedMap<Integer, Relation.Column>> columns =
        sides.stream().<SortedMap<Integer, Relation.Column>>map(side -> new TreeMap<>()).toList();
    Names names = new Names();
    for (int index : demand.used()) {
      List<Term> terms =
          Keys.alike(
              sides.stream().map(side -> side.term(index)).toList(),
              union.getRowType().getFieldList().get(index).getType());
      String name =
          names.field(
              demand
                  .name(index, union.getRowType())
                  .filter(Lexicon::isFieldName)
                  .orElse(sides.get(0).column(index).name()));
      for (int side = 0; side < sides.size(); side++) {
        columns.get(side).put(index, new Relation.Column(name, terms.get(side)));
      }
    }
    List<Relation> settled = new ArrayList<>();
    for (Relation side : sides) {
      Relation rows = side.with(columns.get(settled.size()));
      // Which prefix a field of a UNION has depends on all its sides, so none is given one.
      boolean prefixed =
          rows.pending().bag() != null
              || rows.fields().stream().anyMatch(field -> field.contains("::"));
      rows =
          prefixed || rows.columns().isEmpty()
              ? rows.copy(Naming.selected(rows), script)
              : rows.settle(Naming.selected(rows), script);
      while (Lists.transform(settled, Relation::alias).contains(rows.alias())) {
        script.note("Pig needs another name for a relation that is united with itself.");
        rows = rows.copy(rows.subject() + "_again", script);
      }
      settled.add(rows);
    }
    script.say(caption);
    Operator operator =
        new Operator.Union(
            Span.NOWHERE,
            settled.stream().<Input>map(side -> Name.of(side.alias())).collect(toImmutableList()),
            false);
    SortedMap<Integer, Relation.Column> united = new TreeMap<>(settled.get(0).columns());
    united.replaceAll(
        (index, column) ->
            column.with(
                Term.of(
                    column.term().expression(),
                    column.term().type(),
                    settled.stream().anyMatch(side -> side.term(index).nullable()))));
    return new Relation(
        script.assign(caption.aliasOr("combined"), Relation.ROW, operator),
        settled.get(0).fields(),
        united,
        Relation.ROW,
        Relation.Pending.NONE);
  }

  /** Translates the sides of a chain of unions. */
  private static void collect(Union union, List<Relation> sides, Translation translation) {
    for (RelNode input : union.getInputs()) {
      if (input instanceof Union inner && !translation.isShared(inner) && !Constants.areIn(inner)) {
        collect(inner, sides, translation);
      } else {
        Relation side = translation.rows(input);
        // What is grouped is finished at once, so that each side's statements stay together.
        side =
            side.pending().grouped()
                ? side.copy(Naming.selected(side), translation.script())
                : side;
        translation.script().share(side.alias());
        sides.add(side);
      }
    }
  }
}
