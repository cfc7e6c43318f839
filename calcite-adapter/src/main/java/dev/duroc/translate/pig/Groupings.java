package dev.duroc.translate.pig;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.sql.Clauses;
import dev.duroc.translate.pig.expression.Term;
import dev.duroc.translate.pig.expression.Terms;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.util.ImmutableBitSet;

/** GROUP BY becomes GROUP and the terms of a FOREACH. With nothing to aggregate, it is DISTINCT. */
final class Groupings {
  private static final String NO_ROWS =
      "With no GROUP BY, SQL answers with one row even if there are none to aggregate, but GROUP ALL"
          + " would give no row. Grouping the file's lines alongside keeps the one group alive.";

  private Groupings() {}

  static Relation translate(Aggregate aggregate, Demand demand, Translation translation) {
    if (aggregate.getGroupType() != Aggregate.Group.SIMPLE) {
      throw Terms.refusal("ROLLUP, CUBE or GROUPING SETS")
          .at(translation.clause(aggregate, Clauses.Clause.GROUP))
          .toException();
    }
    int keyCount = aggregate.getGroupCount();
    boolean selectDistinct =
        aggregate.getAggCallList().isEmpty()
            && keyCount > 0
            && (translation.followsGrouping(aggregate)
                || translation.clause(aggregate, Clauses.Clause.GROUP).equals(Span.NOWHERE));
    SortedMap<Integer, AggregateCall> calls = new TreeMap<>();
    demand.used().asList().stream()
        .filter(i -> i >= keyCount)
        .forEach(i -> calls.put(i, aggregate.getAggCallList().get(i - keyCount)));
    Relation input = input(aggregate, demand, calls.values(), selectDistinct, translation);
    SortedMap<Integer, Relation.Column> keys = keys(aggregate, input, translation.script());
    if (calls.isEmpty() && keyCount > 0) {
      return distinct(aggregate, input.with(keys), selectDistinct, translation);
    }
    try {
      return group(aggregate, demand, calls, input, keys, translation);
    } catch (DurocException e) {
      throw e.orAt(translation.clause(aggregate, Clauses.Clause.SELECT));
    }
  }

  /**
   * The rows to group. Calcite puts a projection of keys and arguments below, which is no clause.
   */
  private static Relation input(
      Aggregate aggregate,
      Demand demand,
      Collection<AggregateCall> calls,
      boolean selectDistinct,
      Translation translation) {
    RelNode below = aggregate.getInput();
    List<RexInputRef> keys =
        aggregate.getGroupSet().asList().stream()
            .map(key -> RexInputRef.of(key, below.getRowType()))
            .toList();
    Demand needed =
        demand.passing(ImmutableBitSet.range(keys.size())).through(keys, aggregate.getRowType());
    for (AggregateCall call : calls) {
      needed =
          needed.inspecting(
              ImmutableBitSet.of(call.getArgList()).setIf(call.filterArg, call.hasFilter()));
    }
    if (selectDistinct
        || !(below instanceof Project project)
        || !translation.together(aggregate, project)) {
      return translation.translate(below, needed).computed("selected", translation.script());
    }
    Relation rows =
        translation.translate(
            project.getInput(), needed.through(project.getProjects(), project.getRowType()));
    return Projections.columns(
        project, needed, rows.computed("computed", translation.script()), translation.script());
  }

  private static SortedMap<Integer, Relation.Column> keys(
      Aggregate aggregate, Relation input, Script script) {
    SortedMap<Integer, Relation.Column> keys = new TreeMap<>();
    for (int key : aggregate.getGroupSet()) {
      RelDataType type = aggregate.getInput().getRowType().getFieldList().get(key).getType();
      keys.put(
          keys.size(),
          new Relation.Column(
              input.column(key).name(), input.terms(script).asKey(input.term(key), type)));
    }
    return keys;
  }

  private static Relation distinct(
      Aggregate aggregate, Relation keys, boolean selectDistinct, Translation translation) {
    Script script = translation.script();
    translation.quote(aggregate, selectDistinct ? Clauses.Clause.SELECT : Clauses.Clause.GROUP);
    Relation rows = keys.settle("selected", script);
    return rows.as(
        script.assign("distinct_rows", new Operator.Distinct(Span.NOWHERE, Name.of(rows.alias()))));
  }

  private static Relation group(
      Aggregate aggregate,
      Demand demand,
      SortedMap<Integer, AggregateCall> calls,
      Relation input,
      SortedMap<Integer, Relation.Column> keys,
      Translation translation) {
    Script script = translation.script();
    Aggregations aggregations =
        new Aggregations(input, aggregate.getInput().getRowType(), keys, script);
    calls.forEach(
        (index, call) -> aggregations.add(index, call, demand.name(index, aggregate.getRowType())));
    Relation rows = aggregations.arguments();
    List<Relation.Column> keyFields = keys.keySet().stream().map(rows::column).toList();
    translation.quote(aggregate, Clauses.Clause.GROUP);
    String groups = keys.isEmpty() ? groupAll(rows, script) : groupBy(rows, keyFields, script);
    SortedMap<Integer, Relation.Column> columns = new TreeMap<>();
    for (int index : demand.used().intersect(ImmutableBitSet.range(keys.size()))) {
      Relation.Column key = keyFields.get(index);
      Expression group = Expression.reference("group");
      Expression part =
          keys.size() == 1
              ? group
              : new Expression.Projection(
                  Span.NOWHERE, group, ImmutableList.of(key.term().value()));
      columns.put(
          index,
          new Relation.Column(key.name(), Term.of(part, key.term().type(), key.term().nullable())));
    }
    Relation results = aggregations.results(groups, rows, columns);
    translation.quote(aggregate, Clauses.Clause.SELECT);
    return results;
  }

  private static String groupBy(Relation rows, List<Relation.Column> keys, Script script) {
    ImmutableList<Expression> fields =
        keys.stream().map(key -> key.term().value()).collect(toImmutableList());
    String alias =
        "by_"
            + (keys.size() > 2
                ? keys.get(0).name() + "_and_others"
                : keys.stream().map(Relation.Column::name).collect(joining("_and_")));
    return script.assign(
        alias, new Operator.Group(Span.NOWHERE, ImmutableList.of(keyed(rows.alias(), fields))));
  }

  private static String groupAll(Relation rows, Script script) {
    script.note(NO_ROWS);
    String lines = Loads.lines(rows.source(), script);
    return script.assign(
        "all_" + Names.plural(rows.source().name()),
        new Operator.Group(
            Span.NOWHERE,
            ImmutableList.of(
                keyed(rows.alias(), ImmutableList.of()), keyed(lines, ImmutableList.of()))));
  }

  private static Operator.Keyed keyed(String alias, ImmutableList<Expression> keys) {
    return new Operator.Keyed(Span.NOWHERE, Name.of(alias), keys, false);
  }
}
