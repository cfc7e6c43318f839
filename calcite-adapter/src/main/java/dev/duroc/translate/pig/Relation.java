package dev.duroc.translate.pig;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.duroc.catalog.Table;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Item;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.translate.pig.expression.Term;
import dev.duroc.translate.pig.expression.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A node's rows, as terms over the fields of an alias. A FOREACH works the terms out only when an
 * operator needs them as fields, so that one FOREACH can stand for several nodes.
 *
 * @param fields the alias's own fields, in order
 * @param columns those of the node's columns that are in demand, by position
 * @param steps what the block of that FOREACH must do first
 * @param source the table that the rows come from
 */
record Relation(
    String alias,
    List<String> fields,
    SortedMap<Integer, Column> columns,
    List<Operator.Step> steps,
    Table source) {

  /** A column: what it should be called, and how to work it out. */
  record Column(String name, Term term) {}

  /** Whether the alias holds groups, whose FOREACH must come before any other operator. */
  boolean isGrouped() {
    return fields.get(0).equals("group");
  }

  Column column(int position) {
    return requireNonNull(columns.get(position), "a column that was not demanded");
  }

  Term term(int position) {
    return column(position).term();
  }

  Terms terms(Script script) {
    return new Terms(this::term, script);
  }

  Relation with(SortedMap<Integer, Column> newColumns) {
    return new Relation(alias, fields, newColumns, steps, source);
  }

  /** The same columns over another alias that has the same fields. */
  Relation as(String newAlias) {
    return new Relation(newAlias, fields, columns, steps, source);
  }

  /** These rows with every column a field, though perhaps one of another name. */
  Relation computed(String aliasIfNeeded, Script script) {
    boolean plain =
        columns.values().stream()
            .allMatch(column -> column.term().expression() instanceof Expression.Reference);
    return plain && !isGrouped() ? this : settle(aliasIfNeeded, script);
  }

  /** These rows under an alias whose fields are just the columns, with their names and order. */
  Relation settle(String aliasIfNeeded, Script script) {
    Names names = new Names();
    List<Item> items = new ArrayList<>();
    SortedMap<Integer, Column> settled = new TreeMap<>();
    columns.forEach(
        (position, column) -> {
          String name = names.field(column.name());
          Term term = column.term();
          Item item = Item.of(term.value());
          items.add(term.value().equals(Expression.reference(name)) ? item : item.named(name));
          settled.put(
              position,
              new Column(name, Term.of(Expression.reference(name), term.type(), term.nullable())));
        });
    List<String> newFields = settled.values().stream().map(Column::name).toList();
    if (newFields.equals(fields) && items.stream().allMatch(item -> item.as().isEmpty())) {
      return with(settled);
    }
    if (items.isEmpty()) {
      return with(new TreeMap<>(Map.of(-1, new Column("one", Term.literal(1)))))
          .settle(aliasIfNeeded, script);
    }
    Operator foreach =
        new Operator.Foreach(
            Span.NOWHERE, Name.of(alias), ImmutableList.copyOf(steps), ImmutableList.copyOf(items));
    return new Relation(
        script.assign(
            isGrouped()
                ? alias.replaceFirst("^by_", "per_").replaceFirst("^all_.*", "totals")
                : aliasIfNeeded,
            foreach),
        newFields,
        settled,
        List.of(),
        source);
  }
}
