package dev.duroc.translate.pig;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.algebra.Plans;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.translate.pig.expression.Remarks;
import dev.duroc.translate.pig.expression.Term;
import dev.duroc.translate.pig.plan.Caption;
import dev.duroc.translate.pig.plan.Demand;
import dev.duroc.translate.pig.plan.JoinKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.util.ImmutableBitSet;

/** GROUP BY becomes GROUP and the terms of a FOREACH. With nothing to aggregate, it is DISTINCT. */
final class Groupings {
  private static final String NO_ROWS =
      "With no GROUP BY, SQL answers with one row even if there are none to aggregate, but GROUP ALL"
          + " would give no row. Grouping a file's lines alongside keeps the one group alive.";

  private Groupings() {}

  static Relation translate(Aggregate aggregate, Translation translation) {
    Script script = translation.script();
    Demand demand = translation.demand(aggregate);
    int keyCount = aggregate.getGroupCount();
    if (keyCount > 0 && demand.used().length() <= keyCount) {
      return distinct(aggregate, translation);
    }
    Relation input = ungrouped(translation.rows(aggregate.getInput()), script);
    List<String> notes = new ArrayList<>();
    SortedMap<Integer, Relation.Column> keys = keys(aggregate, input, script.notingIn(notes));
    boolean guarded = keyCount == 0 && !demand.mayVanish();
    Aggregations aggregations =
        new Aggregations(
            input.saying(Caption.NONE, notes),
            aggregate.getInput().getRowType(),
            keys,
            !guarded,
            script);
    for (int index : demand.used().except(ImmutableBitSet.range(keyCount))) {
      AggregateCall call = aggregate.getAggCallList().get(index - keyCount);
      aggregations.add(
          index,
          call,
          call.hasFilter() ? filter(aggregate, call.filterArg, input, translation) : null,
          demand.name(index, aggregate.getRowType()));
    }
    Relation rows = aggregations.arguments();
    if (keyCount == 0 && demand.used().isEmpty()) {
      script.ignoresFields();
    }
    List<Relation.Column> keyFields = keys.keySet().stream().map(rows::column).toList();
    Caption caption = translation.caption(aggregate);
    script.say(caption);
    if (keyCount == 0 && !guarded && caption.purposes().isEmpty()) {
      script.explain("Aggregates take a bag, so put all the rows in one.");
    }
    String groups = group(rows, keyFields, guarded, script);
    Block block = new Block(rows, script);
    List<String> resultNotes = new ArrayList<>();
    SortedMap<Integer, Relation.Column> columns =
        aggregations.results(rows, block, script.notingIn(resultNotes));
    for (int index : demand.used().intersect(ImmutableBitSet.range(keyCount))) {
      Relation.Column key = keyFields.get(index);
      Expression group = Expression.reference("group");
      Expression part = keyCount == 1 ? group : Fields.of(group, List.of(key.term()));
      columns.put(index, key.with(Term.of(part, key.term().type(), key.term().nullable())));
    }
    String alias =
        keyCount > 0
            ? "per_" + Naming.keys(Lists.transform(keyFields, Relation.Column::name))
            : rows.subject().equals(Relation.ROW) ? "overall" : rows.subject() + "_summary";
    Relation.Pending pending =
        Relation.Pending.ofGroups(
            Caption.NONE.named(alias).and(caption.ofResults()), block.steps(), null);
    return aggregations.finish(
        new Relation(groups, List.of("group", rows.alias()), columns, "group", pending)
            .saying(Caption.NONE, resultNotes));
  }

  /** GROUP BY some fields, or ALL. If {@code guarded}, there is a group even of no rows. */
  static String group(Relation rows, List<Relation.Column> keys, boolean guarded, Script script) {
    List<Operator.Keyed> inputs =
        new ArrayList<>(List.of(keyed(rows.alias(), Lists.transform(keys, Relation.Column::term))));
    if (guarded) {
      script.note(NO_ROWS);
      inputs.add(keyed(Loads.lines(Caption.NONE, script), List.of()));
    }
    String alias =
        keys.isEmpty()
            ? "all_" + Names.plural(rows.subject())
            : "by_" + Naming.keys(Lists.transform(keys, Relation.Column::name));
    return script.assign(
        alias, rows.subject(), new Operator.Group(Span.NOWHERE, ImmutableList.copyOf(inputs)));
  }

  static Operator.Keyed keyed(String alias, List<Term> keys) {
    return new Operator.Keyed(
        Span.NOWHERE,
        Name.of(alias),
        keys.stream().map(Term::value).collect(toImmutableList()),
        false);
  }

  /** Rows that can be grouped afresh. */
  static Relation ungrouped(Relation rows, Script script) {
    return rows.pending().grouped() ? rows.computed("computed", script) : rows;
  }

  /** The condition of a FILTER clause, if it can be had without the IS TRUE that Calcite adds. */
  private static Term filter(
      Aggregate aggregate, int column, Relation input, Translation translation) {
    if (aggregate.getInput() instanceof Project project
        && translation.rows(project.getInput()).alias().equals(input.alias())) {
      return translation
          .rows(project.getInput())
          .terms(translation.script())
          .translate(JoinKeys.withoutIsTrue(project.getProjects().get(column)));
    }
    return input.term(column);
  }

  private static SortedMap<Integer, Relation.Column> keys(
      Aggregate aggregate, Relation input, Remarks remarks) {
    SortedMap<Integer, Relation.Column> keys = new TreeMap<>();
    for (int key : aggregate.getGroupSet()) {
      RelDataType type = aggregate.getInput().getRowType().getFieldList().get(key).getType();
      keys.put(
          keys.size(), input.column(key).with(input.terms(remarks).asKey(input.term(key), type)));
    }
    return keys;
  }

  private static Relation distinct(Aggregate aggregate, Translation translation) {
    Script script = translation.script();
    if (aggregate.getInput() instanceof Join join
        && !translation.isShared(join)
        && Lookups.isOnWholeRows(join)
        && aggregate.getGroupCount() == Plans.width(join)) {
      return Lookups.keys(join, translation);
    }
    Relation input = translation.rows(aggregate.getInput());
    List<String> notes = new ArrayList<>();
    boolean asTheyAre =
        keys(aggregate, input, script.notingIn(notes)).values().stream()
            .allMatch(Relation.Column::isField);
    input = asTheyAre ? input : input.open(script);
    Relation rows = input.with(keys(aggregate, input, script.notingIn(notes)));
    Caption caption = translation.caption(aggregate);
    rows =
        rows.saying(
                caption.alias() == null ? Caption.NONE : caption.named(Naming.selected(rows)),
                notes)
            .settle(Naming.selected(rows), script);
    script.say(caption.alias() == null ? caption : Caption.NONE);
    String alias =
        "distinct_"
            + Names.plural(rows.columns().size() == 1 ? rows.column(0).name() : Relation.ROW);
    return rows.as(
        script.assign(
            caption.aliasOr(alias),
            rows.subject(),
            new Operator.Distinct(Span.NOWHERE, Name.of(rows.alias()))));
  }
}
