package dev.duroc.translate.pig;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.optimize.GroupingSetsExpansion;
import dev.duroc.translate.pig.expression.FieldNames;
import dev.duroc.translate.pig.expression.PigExpression;
import dev.duroc.translate.pig.plan.ColumnUsage;
import dev.duroc.translate.pig.plan.NodeComment;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.util.ImmutableBitSet;

/** Translates the ROLLUP or CUBE that a plan has kept to Pig's CUBE operator. */
final class GroupingSetsTranslator {
  /** Pig's name for the bag of each group. */
  private static final String BAG = "cube";

  private GroupingSetsTranslator() {}

  static PigRelation translate(Aggregate aggregate, QueryTranslator translator) {
    PigScriptBuilder script = translator.script();
    ColumnUsage usage = translator.usage(aggregate);
    List<Integer> keys = aggregate.getGroupSet().asList();
    PigRelation input = GroupByTranslator.ungrouped(translator.rows(aggregate.getInput()), script);
    AggregateTranslator aggregates =
        new AggregateTranslator(
            input,
            aggregate.getInput().getRowType(),
            GroupByTranslator.keys(aggregate, input, translator),
            /* neverEmpty= */ true,
            script);
    SortedMap<Integer, Integer> groupings = new TreeMap<>();
    for (int index : usage.used().except(ImmutableBitSet.range(keys.size()))) {
      AggregateCall call = aggregate.getAggCallList().get(index - keys.size());
      if (GroupingSetsExpansion.isGrouping(call)) {
        groupings.put(index, keys.indexOf(call.getArgList().get(0)));
      } else {
        aggregates.add(index, call, null, usage.name(index, aggregate.getRowType()));
      }
    }
    PigRelation rows = withoutPrefixes(aggregates.arguments(), script);
    NodeComment comment = translator.comment(aggregate);
    script.comments().add(comment);
    String groups = cube(aggregate, rows, script);

    List<String> notes = new ArrayList<>();
    SortedMap<Integer, PigRelation.Column> columns =
        aggregates.results(
            rows.withAlias(BAG), new NestedBlock(rows, script), script.deferringNotesTo(notes));
    for (int index = 0; index < keys.size(); index++) {
      columns.put(index, key(rows.column(index), keys.size(), script));
    }
    groupings.forEach(
        (index, key) -> {
          PigRelation.Column tested = requireNonNull(columns.get(key));
          columns.put(
              index,
              new PigRelation.Column(
                  usage.name(index, aggregate.getRowType()).orElse("grouping_" + tested.name()),
                  tested.expression().nullFlag()));
        });
    PigRelation.Pending pending =
        PigRelation.Pending.ofGroups(
            NodeComment.NONE.named("totals").and(comment.ofResults()), List.of(), null);
    return aggregates.finish(
        new PigRelation(groups, List.of("group", BAG), columns, "group", pending)
            .withComment(NodeComment.NONE, notes));
  }

  /** CUBE renames its input's fields, and loses track of those that have a prefix. */
  private static PigRelation withoutPrefixes(PigRelation rows, PigScriptBuilder script) {
    return rows.fields().stream().anyMatch(field -> field.contains("::"))
        ? rows.withComment(NodeComment.of("Keep the keys and what is aggregated."), List.of())
            .copy(NameSuggester.selected(rows), script)
        : rows;
  }

  private static String cube(Aggregate aggregate, PigRelation rows, PigScriptBuilder script) {
    ImmutableBitSet keys = aggregate.getGroupSet();
    boolean rollup = Aggregate.Group.isRollup(keys, aggregate.getGroupSets());
    ImmutableList<Expression> fields =
        (rollup ? Aggregate.Group.getRollup(aggregate.getGroupSets()) : keys.asList())
            .stream()
                .map(key -> rows.expression(keys.indexOf(key)).value())
                .collect(toImmutableList());
    script
        .comments()
        .explain("Each group's rows are in a bag called cube. A key that is summed over is NULL.");
    return script.assign(
        rollup ? "rolled_up" : "cubed",
        rows.subject(),
        new Operator.Cube(
            Span.NOWHERE,
            Name.of(rows.alias()),
            ImmutableList.of(new Operator.Dimensions(rollup, fields))));
  }

  /** A key as a group has it, which is NULL in the totals. */
  private static PigRelation.Column key(
      PigRelation.Column field, int keyCount, PigScriptBuilder script) {
    Expression group = Expression.reference("group");
    Expression value =
        keyCount == 1 ? group : FieldPrefixes.project(group, List.of(field.expression()));
    FieldNames.in(value).forEach(script.guards()::addOwnNulls);
    return field.with(PigExpression.of(value, field.expression().type(), true));
  }
}
