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

/** Translates UNION ALL to Pig's UNION, after giving every input the same field names and types. */
final class UnionTranslator {
  private UnionTranslator() {}

  static PigRelation translate(Union union, QueryTranslator translator) {
    PigScriptBuilder script = translator.script();
    List<PigRelation> inputs = new ArrayList<>();
    collect(union, inputs, translator);
    NodeComment comment = translator.comment(union);
    ColumnUsage usage = translator.usage(union);
    List<SortedMap<Integer, PigRelation.Column>> columns =
        inputs.stream()
            .<SortedMap<Integer, PigRelation.Column>>map(side -> new TreeMap<>())
            .toList();
    PigNameAllocator names = new PigNameAllocator();
    for (int index : usage.used()) {
      List<PigExpression> expressions =
          KeyCoercion.toCommonType(
              inputs.stream().map(side -> side.expression(index)).toList(),
              union.getRowType().getFieldList().get(index).getType());
      String name =
          names.field(
              usage
                  .name(index, union.getRowType())
                  .filter(PigKeywords::isFieldName)
                  .orElse(inputs.get(0).column(index).name()));
      for (int side = 0; side < inputs.size(); side++) {
        columns.get(side).put(index, new PigRelation.Column(name, expressions.get(side)));
      }
    }
    List<PigRelation> materialized = new ArrayList<>();
    for (PigRelation side : inputs) {
      PigRelation rows = side.with(columns.get(materialized.size()));
      // The prefix of a UNION's field depends on all its inputs, so remove the prefixes from each.
      boolean prefixed =
          rows.pending().bag() != null
              || rows.fields().stream().anyMatch(field -> field.contains("::"));
      rows =
          prefixed || rows.columns().isEmpty()
              ? rows.copy(NameSuggester.selected(rows), script)
              : rows.materialize(script);
      while (Lists.transform(materialized, PigRelation::alias).contains(rows.alias())) {
        script.note("Pig needs another name for a relation that appears twice in a UNION.");
        rows = rows.copy(rows.subject() + "_again", script);
      }
      materialized.add(rows);
    }
    script.comments().add(comment);
    Operator operator =
        new Operator.Union(
            Span.NOWHERE,
            materialized.stream()
                .<OperatorInput>map(side -> Name.of(side.alias()))
                .collect(toImmutableList()),
            false);
    SortedMap<Integer, PigRelation.Column> unionColumns =
        new TreeMap<>(materialized.get(0).columns());
    unionColumns.replaceAll(
        (index, column) ->
            column.with(
                PigExpression.of(
                    column.expression().expression(),
                    column.expression().type(),
                    materialized.stream().anyMatch(side -> side.expression(index).nullable()))));
    return new PigRelation(
        script.assign(comment.aliasOr("combined"), PigRelation.ROW, operator),
        materialized.get(0).fields(),
        unionColumns,
        PigRelation.ROW,
        PigRelation.Pending.NONE);
  }

  /** Translates the inputs of a chain of unions. */
  private static void collect(Union union, List<PigRelation> inputs, QueryTranslator translator) {
    for (RelNode input : union.getInputs()) {
      if (input instanceof Union inner
          && !translator.isShared(inner)
          && !ValuesTranslator.isValues(inner)) {
        collect(inner, inputs, translator);
      } else {
        PigRelation side = translator.rows(input);
        // Materialise a grouped input immediately, so that each input's statements stay together.
        side =
            side.pending().grouped()
                ? side.copy(NameSuggester.selected(side), translator.script())
                : side;
        translator.script().share(side.alias());
        inputs.add(side);
      }
    }
  }
}
