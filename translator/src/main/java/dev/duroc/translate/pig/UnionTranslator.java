package dev.duroc.translate.pig;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.Lists;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.OperatorInput;
import dev.duroc.latin.syntax.PigKeywords;
import dev.duroc.translate.pig.expression.KeyCoercion;
import dev.duroc.translate.pig.expression.PigExpression;
import dev.duroc.translate.pig.plan.ColumnUsage;
import dev.duroc.translate.pig.plan.NodeComment;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Union;

/** UNION ALL is Pig's UNION, once every side has the same fields in the same types. */
final class UnionTranslator {
  private UnionTranslator() {}

  static PigRelation translate(Union union, QueryTranslator translator) {
    PigScriptBuilder script = translator.script();
    List<PigRelation> sides = new ArrayList<>();
    collect(union, sides, translator);
    NodeComment comment = translator.caption(union);
    ColumnUsage usage = translator.demand(union);
    List<SortedMap<Integer, PigRelation.Column>> columns =
        sides.stream()
            .<SortedMap<Integer, PigRelation.Column>>map(side -> new TreeMap<>())
            .toList();
    PigNameAllocator names = new PigNameAllocator();
    for (int index : usage.used()) {
      List<PigExpression> terms =
          KeyCoercion.alike(
              sides.stream().map(side -> side.term(index)).toList(),
              union.getRowType().getFieldList().get(index).getType());
      String name =
          names.field(
              usage
                  .name(index, union.getRowType())
                  .filter(PigKeywords::isFieldName)
                  .orElse(sides.get(0).column(index).name()));
      for (int side = 0; side < sides.size(); side++) {
        columns.get(side).put(index, new PigRelation.Column(name, terms.get(side)));
      }
    }
    List<PigRelation> settled = new ArrayList<>();
    for (PigRelation side : sides) {
      PigRelation rows = side.with(columns.get(settled.size()));
      // Which prefix a field of a UNION has depends on all its sides, so none is given one.
      boolean prefixed =
          rows.pending().bag() != null
              || rows.fields().stream().anyMatch(field -> field.contains("::"));
      rows =
          prefixed || rows.columns().isEmpty()
              ? rows.copy(NameSuggester.selected(rows), script)
              : rows.settle(NameSuggester.selected(rows), script);
      while (Lists.transform(settled, PigRelation::alias).contains(rows.alias())) {
        script.note("Pig needs another name for a relation that is united with itself.");
        rows = rows.copy(rows.subject() + "_again", script);
      }
      settled.add(rows);
    }
    script.say(comment);
    Operator operator =
        new Operator.Union(
            Span.NOWHERE,
            settled.stream()
                .<OperatorInput>map(side -> Name.of(side.alias()))
                .collect(toImmutableList()),
            false);
    SortedMap<Integer, PigRelation.Column> united = new TreeMap<>(settled.get(0).columns());
    united.replaceAll(
        (index, column) ->
            column.with(
                PigExpression.of(
                    column.expression().expression(),
                    column.expression().type(),
                    settled.stream().anyMatch(side -> side.term(index).nullable()))));
    return new PigRelation(
        script.assign(comment.aliasOr("combined"), PigRelation.ROW, operator),
        settled.get(0).fields(),
        united,
        PigRelation.ROW,
        PigRelation.Pending.NONE);
  }

  /** Translates the sides of a chain of unions. */
  private static void collect(Union union, List<PigRelation> sides, QueryTranslator translator) {
    for (RelNode input : union.getInputs()) {
      if (input instanceof Union inner
          && !translator.isShared(inner)
          && !ValuesTranslator.areIn(inner)) {
        collect(inner, sides, translator);
      } else {
        PigRelation side = translator.rows(input);
        // What is grouped is finished at once, so that each side's statements stay together.
        side =
            side.pending().grouped()
                ? side.copy(NameSuggester.selected(side), translator.script())
                : side;
        translator.script().share(side.alias());
        sides.add(side);
      }
    }
  }
}
