package dev.duroc.translate.pig;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.duroc.algebra.Plans;
import dev.duroc.builtin.type.PigType;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Item;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Nested;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.translate.pig.expression.Term;
import dev.duroc.translate.pig.plan.Caption;
import dev.duroc.translate.pig.plan.Demand;
import dev.duroc.translate.pig.plan.Windowing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * Window functions become RANK where that is enough, and else a GROUP for the partitions that is
 * flattened again, beside aggregates of each bag or what piggybank's {@code Over} finds in it.
 */
final class Windows {
  private static final ImmutableSet<SqlKind> RANKS =
      Sets.immutableEnumSet(SqlKind.ROW_NUMBER, SqlKind.RANK, SqlKind.DENSE_RANK);

  private final Windowing node;
  private final Windowing.Window window;
  private final Script script;
  private final Demand demand;
  private final Caption caption;
  private final SortedMap<Integer, Windowing.Call> calls = new TreeMap<>();
  private final Relation input;
  private final SortKeys order;

  private Windows(Windowing node, Translation translation) {
    this.node = node;
    this.window = node.window();
    this.script = translation.script();
    this.demand = translation.demand(node);
    this.caption = translation.caption(node);
    int width = Plans.width(node.getInput());
    demand
        .used()
        .except(ImmutableBitSet.range(width))
        .forEach(index -> calls.put(index, node.calls().get(index - width)));
    Relation rows = withKeys(Groupings.ungrouped(translation.rows(node.getInput()), script));
    this.order = new SortKeys(window.order(), rows, script);
    this.input = order.addFlags(rows);
  }

  static Relation translate(Windowing node, Translation translation) {
    if (translation.demand(node).used().length() <= Plans.width(node.getInput())
        && node.window().limit().isEmpty()) {
      return translation.rows(node.getInput());
    }
    Windows windows = new Windows(node, translation);
    if (node.window().limit().isPresent()) {
      return windows.firstRows(node.window().limit().getAsInt());
    }
    boolean ranksOnly =
        node.window().partition().isEmpty()
            && windows.calls.values().stream().allMatch(call -> RANKS.contains(call.kind()));
    return ranksOnly ? windows.ranked() : windows.grouped();
  }

  /** The rows, with keys that are equal wherever their values are. */
  private Relation withKeys(Relation rows) {
    List<Integer> keys = new ArrayList<>(window.partition());
    if (calls.values().stream()
        .anyMatch(call -> call.kind() == SqlKind.RANK || call.kind() == SqlKind.DENSE_RANK)) {
      keys.addAll(RelCollations.ordinals(window.order()));
    }
    List<String> notes = new ArrayList<>();
    SortedMap<Integer, Relation.Column> columns = new TreeMap<>(rows.columns());
    for (int key : keys) {
      columns.put(
          key,
          rows.column(key)
              .with(
                  rows.terms(script.notingIn(notes))
                      .asKey(rows.term(key), node.getRowType().getFieldList().get(key).getType())));
    }
    return rows.with(columns).saying(Caption.NONE, notes);
  }

  private Relation ranked() {
    Relation rows = input.computed(order.hasFlags() ? "flagged" : "prepared", script);
    script.say(caption);
    for (Map.Entry<Integer, Windowing.Call> entry : calls.entrySet()) {
      SqlKind kind = entry.getValue().kind();
      boolean numbers = kind == SqlKind.ROW_NUMBER;
      rows = numbers ? sorted(rows) : rows;
      script.explain(
          "Pig adds the "
              + (numbers ? "number" : kind == SqlKind.RANK ? "rank" : "dense rank")
              + " as the field rank_"
              + rows.alias()
              + ".");
      String alias = numbers ? "numbered" : kind == SqlKind.RANK ? "ranked" : "densely_ranked";
      rows =
          Sorts.rank(
              alias,
              rows,
              numbers ? ImmutableList.of() : order.in(rows),
              kind == SqlKind.DENSE_RANK,
              script);
      SortedMap<Integer, Relation.Column> columns = rows.within("", rows.fields());
      columns.put(
          entry.getKey(),
          new Relation.Column(
              name(entry.getKey(), entry.getValue()),
              Term.of(Expression.reference(rows.fields().get(0)), PigType.LONG, false)));
      rows = rows.with(columns);
    }
    return rows;
  }

  private Relation firstRows(int count) {
    Relation rows = input.computed(order.hasFlags() ? "flagged" : "prepared", script);
    script.say(caption);
    if (window.partition().isEmpty()) {
      rows = sorted(rows);
      script.say(caption.ofResults());
      return Sorts.first(count, rows, script);
    }
    String groups = group(rows);
    Block block = new Block(rows, script);
    String kept =
        block.add(
            count == 1 ? "first_row" : "first_rows",
            new Nested.Limit(Span.NOWHERE, inOrder(rows, block), Expression.literal(count)));
    Caption purpose =
        caption
            .ofResults()
            .and("Sort each group, and keep its first " + (count == 1 ? "row." : count + " rows."))
            .named("first_of_each");
    return new Relation(
        groups,
        rows.fields(),
        rows.columns(),
        rows.subject(),
        Relation.Pending.ofGroups(purpose, block.steps(), kept));
  }

  private Relation grouped() {
    Aggregations aggregations =
        new Aggregations(input, node.getInput().getRowType(), kept(), true, script);
    Overs overs = new Overs(window, input, script);
    Map<Integer, Integer> arguments = new HashMap<>();
    calls.forEach(
        (position, call) -> {
          if (call.isOfPartition()) {
            aggregations.add(
                position, call.function(), null, Optional.ofNullable(demand.names().get(position)));
          } else if (!RANKS.contains(call.kind())) {
            Relation.Column value = overs.argument(call, aggregations);
            arguments.put(position, aggregations.field(value.name(), value.term()));
          }
        });
    Relation rows = aggregations.arguments();

    script.say(caption);
    String groups = group(rows);
    Block block = new Block(rows, script);
    Names names = Fields.namesBeside(rows.fields());
    SortedMap<Integer, Relation.Column> added = new TreeMap<>();
    List<Expression> stitched = new ArrayList<>();
    for (Map.Entry<Integer, Windowing.Call> entry : calls.entrySet()) {
      if (!entry.getValue().isOfPartition()) {
        String name = names.field(name(entry.getKey(), entry.getValue()));
        Term over =
            overs.call(
                name, entry.getValue(), rows, arguments.get(entry.getKey()), inOrder(rows, block));
        stitched.add(over.value());
        added.put(entry.getKey(), new Relation.Column(name, over));
      }
    }
    String prefix = stitched.isEmpty() ? rows.alias() + "::" : "stitched::";
    List<String> fields =
        new ArrayList<>(
            Fields.prefixed(
                prefix,
                Plans.concat(
                    rows.fields(), added.values().stream().map(Relation.Column::name).toList())));
    Expression bag =
        stitched.isEmpty()
            ? Expression.reference(rows.alias())
            : Expression.call(
                "Stitch",
                Plans.concat(List.of(inOrder(rows, block)), stitched).toArray(Expression[]::new));
    List<Item> items = new ArrayList<>(List.of(Item.of(bag).flattened()));
    aggregations
        .results(rows, block, script)
        .forEach(
            (position, column) -> {
              added.put(position, column.named(names.field(column.name())));
              fields.add(requireNonNull(added.get(position)).name());
              items.add(Item.of(column.term().value()).named(Util.last(fields)));
            });
    SortedMap<Integer, Relation.Column> columns =
        rows.only(ImmutableBitSet.range(Plans.width(node.getInput()))).within(prefix, fields);
    added.forEach(
        (position, column) ->
            columns.put(
                position,
                column.with(
                    Term.of(
                        Expression.reference(column.name()),
                        column.term().type(),
                        column.term().nullable()))));
    Caption purpose =
        Caption.saying(
            stitched.isEmpty()
                ? "Turn each group back into rows, with its aggregates beside each."
                : window.order().isEmpty()
                    ? "Turn each group back into rows, with the results beside each."
                    : "Sort each group and turn it back into rows, with the results beside each.");
    Relation pending =
        new Relation(
            groups,
            List.of(),
            new TreeMap<>(),
            rows.subject(),
            Relation.Pending.ofGroups(purpose, block.steps(), null));
    return aggregations.finish(
        Foreaches.write(
            pending,
            "with_" + added.values().iterator().next().name(),
            items,
            fields,
            columns,
            script));
  }

  /** The columns that have to be fields, apart from the arguments. */
  private SortedMap<Integer, Relation.Column> kept() {
    ImmutableBitSet needed =
        demand
            .used()
            .union(
                ImmutableBitSet.of(
                    Plans.concat(window.partition(), RelCollations.ordinals(window.order()))));
    return new TreeMap<>(
        Maps.filterKeys(
            input.columns(),
            index -> index >= Plans.width(node) || (index >= 0 && needed.get(index))));
  }

  private String group(Relation rows) {
    return Groupings.group(
        rows, window.partition().stream().distinct().map(rows::column).toList(), false, script);
  }

  private Relation sorted(Relation rows) {
    return window.order().isEmpty()
        ? rows
        : rows.as(
            script.assign(
                "sorted",
                rows.subject(),
                new Operator.Order(Span.NOWHERE, Name.of(rows.alias()), order.in(rows), null)));
  }

  private Expression inOrder(Relation rows, Block block) {
    Expression bag = Expression.reference(rows.alias());
    return window.order().isEmpty()
        ? bag
        : block.bag("in_order", new Nested.Order(Span.NOWHERE, bag, order.in(rows), null));
  }

  private String name(int position, Windowing.Call call) {
    List<Integer> operands = call.function().getArgList();
    String of = operands.isEmpty() ? "rows" : input.column(operands.get(0)).name();
    String fallback =
        switch (call.kind()) {
          case ROW_NUMBER -> "row_number";
          case RANK -> "place";
          case DENSE_RANK -> "dense_place";
          case LAG -> "previous_" + of;
          case LEAD -> "next_" + of;
          case FIRST_VALUE -> "first_" + of;
          case LAST_VALUE -> "last_" + of;
          default ->
              (call.before() == Windowing.UNBOUNDED ? "running_" : "moving_")
                  + (of.startsWith(call.kind().lowerName) ? of : call.kind().lowerName + "_" + of);
        };
    return demand.names().getOrDefault(position, fallback);
  }
}
