package dev.duroc.translate.pig;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.duroc.algebra.RelNodes;
import dev.duroc.builtin.type.PigType;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.GenerateItem;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.NestedOperator;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.translate.pig.expression.PigExpression;
import dev.duroc.translate.pig.plan.ColumnUsage;
import dev.duroc.translate.pig.plan.NodeComment;
import dev.duroc.translate.pig.plan.PigWindow;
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
 * Translates window functions. Uses RANK where that is enough; otherwise groups by the partition
 * keys and flattens each bag again, alongside its aggregates or the results of piggybank's {@code
 * Over}.
 */
final class WindowTranslator {
  private static final ImmutableSet<SqlKind> RANKS =
      Sets.immutableEnumSet(SqlKind.ROW_NUMBER, SqlKind.RANK, SqlKind.DENSE_RANK);

  private final PigWindow node;
  private final PigWindow.Window window;
  private final PigScriptBuilder script;
  private final ColumnUsage usage;
  private final NodeComment comment;
  private final SortedMap<Integer, PigWindow.Call> calls = new TreeMap<>();
  private final PigRelation input;
  private final SortKeyTranslator order;

  private WindowTranslator(PigWindow node, QueryTranslator translator) {
    this.node = node;
    this.window = node.window();
    this.script = translator.script();
    this.usage = translator.usage(node);
    this.comment = translator.comment(node);
    int width = RelNodes.width(node.getInput());
    usage
        .used()
        .except(ImmutableBitSet.range(width))
        .forEach(index -> calls.put(index, node.calls().get(index - width)));
    PigRelation rows =
        withNormalizedKeys(
            GroupByTranslator.ungrouped(translator.rows(node.getInput()), script),
            translator.mayHaveSeveralReducers());
    this.order = new SortKeyTranslator(window.order(), rows, script);
    this.input = order.addFlags(rows);
  }

  static PigRelation translate(PigWindow node, QueryTranslator translator) {
    if (translator.usage(node).used().length() <= RelNodes.width(node.getInput())
        && node.window().limit().isEmpty()) {
      return translator.rows(node.getInput());
    }
    WindowTranslator windows = new WindowTranslator(node, translator);
    if (node.window().limit().isPresent()) {
      return windows.firstRows(node.window().limit().getAsInt());
    }
    boolean ranksOnly =
        node.window().partition().isEmpty()
            && windows.calls.values().stream().allMatch(call -> RANKS.contains(call.kind()));
    return ranksOnly ? windows.ranked() : windows.grouped();
  }

  /** Normalises the keys in which {@code Over}, or several reducers, would tell 1.5 from 1.50. */
  private PigRelation withNormalizedKeys(PigRelation rows, boolean severalReducers) {
    List<Integer> keys = new ArrayList<>(severalReducers ? window.partition() : List.of());
    if (calls.values().stream()
        .anyMatch(call -> call.kind() == SqlKind.RANK || call.kind() == SqlKind.DENSE_RANK)) {
      keys.addAll(RelCollations.ordinals(window.order()));
    }
    List<String> notes = new ArrayList<>();
    SortedMap<Integer, PigRelation.Column> columns = new TreeMap<>(rows.columns());
    for (int key : keys) {
      columns.put(
          key,
          rows.column(key)
              .with(
                  rows.rexTranslator(script.deferringNotesTo(notes))
                      .asKey(
                          rows.expression(key),
                          node.getRowType().getFieldList().get(key).getType())));
    }
    return rows.with(columns).withComment(NodeComment.NONE, notes);
  }

  private PigRelation ranked() {
    PigRelation rows = input.ensureFields(script);
    script.comments().add(comment);
    for (Map.Entry<Integer, PigWindow.Call> entry : calls.entrySet()) {
      SqlKind kind = entry.getValue().kind();
      boolean numbers = kind == SqlKind.ROW_NUMBER;
      rows = numbers ? sorted(rows) : rows;
      script
          .comments()
          .explain(
              "Pig adds the "
                  + (numbers ? "number" : kind == SqlKind.RANK ? "rank" : "dense rank")
                  + " as the field rank_"
                  + rows.alias()
                  + ".");
      String alias =
          numbers
              ? "numbered_" + Nouns.plural(rows.subject())
              : (kind == SqlKind.RANK ? "ranked_by_" : "densely_ranked_by_")
                  + Nouns.words(rows.column(window.order().get(0).getFieldIndex()).name());
      rows =
          SortTranslator.rank(
              alias,
              rows,
              numbers ? ImmutableList.of() : order.sortKeys(rows),
              kind == SqlKind.DENSE_RANK,
              script);
      SortedMap<Integer, PigRelation.Column> columns = rows.prefixedColumns("", rows.fields());
      columns.put(
          entry.getKey(),
          new PigRelation.Column(
              name(entry.getKey(), entry.getValue()),
              PigExpression.of(Expression.reference(rows.fields().get(0)), PigType.LONG, false)));
      rows = rows.with(columns);
    }
    return rows;
  }

  private PigRelation firstRows(int count) {
    PigRelation rows = input.ensureFields(script);
    script.comments().add(comment);
    if (window.partition().isEmpty()) {
      rows = sorted(rows);
      script.comments().add(comment.ofResults());
      return SortTranslator.first(count, window.order(), rows, script);
    }
    String groups = group(rows);
    NestedBlock block = new NestedBlock(rows, script);
    String kept =
        block.add(
            count == 1 ? "first_row" : "first_rows",
            new NestedOperator.Limit(
                Span.NOWHERE, inOrder(rows, block), Expression.literal(count)));
    NodeComment purpose =
        comment
            .ofResults()
            .and("Sort each group, and keep its first " + (count == 1 ? "row." : count + " rows."))
            .named("first_of_each");
    return new PigRelation(
        groups,
        rows.fields(),
        rows.columns(),
        rows.subject(),
        PigRelation.Pending.ofGroups(purpose, block.steps(), kept));
  }

  private PigRelation grouped() {
    AggregateTranslator aggregates =
        new AggregateTranslator(input, node.getInput().getRowType(), kept(), true, script);
    OverCallWriter overs = new OverCallWriter(window, input, script);
    Map<Integer, Integer> arguments = new HashMap<>();
    calls.forEach(
        (position, call) -> {
          if (call.isPartitionAggregate()) {
            aggregates.add(
                position, call.function(), null, Optional.ofNullable(usage.names().get(position)));
          } else if (!RANKS.contains(call.kind())) {
            PigRelation.Column value = overs.argument(call, aggregates);
            arguments.put(position, aggregates.addArgument(value.name(), value.expression()));
          }
        });
    PigRelation rows = aggregates.arguments();

    script.comments().add(comment);
    String groups = group(rows);
    NestedBlock block = new NestedBlock(rows, script);
    PigNameAllocator names = FieldPrefixes.allocatorAvoiding(rows.fields());
    SortedMap<Integer, PigRelation.Column> added = new TreeMap<>();
    List<Expression> stitched = new ArrayList<>();
    for (Map.Entry<Integer, PigWindow.Call> entry : calls.entrySet()) {
      if (!entry.getValue().isPartitionAggregate()) {
        String name = names.field(name(entry.getKey(), entry.getValue()));
        PigExpression over =
            overs.call(
                name, entry.getValue(), rows, arguments.get(entry.getKey()), inOrder(rows, block));
        stitched.add(over.value());
        added.put(entry.getKey(), new PigRelation.Column(name, over));
      }
    }
    String prefix = stitched.isEmpty() ? rows.alias() + "::" : "stitched::";
    List<String> fields =
        new ArrayList<>(
            FieldPrefixes.prefixed(
                prefix,
                RelNodes.concat(
                    rows.fields(),
                    added.values().stream().map(PigRelation.Column::name).toList())));
    Expression bag =
        stitched.isEmpty()
            ? Expression.reference(rows.alias())
            : Expression.call(
                "Stitch",
                RelNodes.concat(List.of(inOrder(rows, block)), stitched)
                    .toArray(Expression[]::new));
    List<GenerateItem> items = new ArrayList<>(List.of(GenerateItem.of(bag).flattened()));
    aggregates
        .results(rows, block, script)
        .forEach(
            (position, column) -> {
              added.put(position, column.named(names.field(column.name())));
              fields.add(requireNonNull(added.get(position)).name());
              items.add(GenerateItem.of(column.expression().value()).named(Util.last(fields)));
            });
    SortedMap<Integer, PigRelation.Column> columns =
        rows.retain(ImmutableBitSet.range(RelNodes.width(node.getInput())))
            .prefixedColumns(prefix, fields);
    added.forEach(
        (position, column) ->
            columns.put(
                position,
                column.with(
                    PigExpression.of(
                        Expression.reference(column.name()),
                        column.expression().type(),
                        column.expression().nullable()))));
    NodeComment purpose =
        NodeComment.of(
            stitched.isEmpty()
                ? "Turn each group back into rows, with its aggregates beside each."
                : window.order().isEmpty()
                    ? "Turn each group back into rows, with the results beside each."
                    : "Sort each group and turn it back into rows, with the results beside each.");
    PigRelation pending =
        new PigRelation(
            groups,
            List.of(),
            new TreeMap<>(),
            rows.subject(),
            PigRelation.Pending.ofGroups(purpose, block.steps(), null));
    return aggregates.finish(
        ForeachWriter.write(
            pending,
            "with_" + added.values().iterator().next().name(),
            items,
            fields,
            columns,
            script));
  }

  /** The columns, other than the arguments, that must be materialised as fields. */
  private SortedMap<Integer, PigRelation.Column> kept() {
    ImmutableBitSet needed =
        usage
            .used()
            .union(
                ImmutableBitSet.of(
                    RelNodes.concat(window.partition(), RelCollations.ordinals(window.order()))));
    return new TreeMap<>(
        Maps.filterKeys(
            input.columns(),
            index -> index >= RelNodes.width(node) || (index >= 0 && needed.get(index))));
  }

  private String group(PigRelation rows) {
    return GroupByTranslator.group(
        rows, window.partition().stream().distinct().map(rows::column).toList(), false, script);
  }

  private PigRelation sorted(PigRelation rows) {
    return window.order().isEmpty()
        ? rows
        : rows.withAlias(
            script.assign(
                NameSuggester.sorted(window.order(), rows),
                rows.subject(),
                new Operator.Order(
                    Span.NOWHERE, Name.of(rows.alias()), order.sortKeys(rows), null)));
  }

  private Expression inOrder(PigRelation rows, NestedBlock block) {
    Expression bag = Expression.reference(rows.alias());
    return window.order().isEmpty()
        ? bag
        : block.bag(
            "in_order", new NestedOperator.Order(Span.NOWHERE, bag, order.sortKeys(rows), null));
  }

  private String name(int position, PigWindow.Call call) {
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
              (call.before() == PigWindow.UNBOUNDED ? "running_" : "moving_")
                  + (of.startsWith(call.kind().lowerName) ? of : call.kind().lowerName + "_" + of);
        };
    return usage.names().getOrDefault(position, fallback);
  }
}
