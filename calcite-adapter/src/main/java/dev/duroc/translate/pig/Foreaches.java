package dev.duroc.translate.pig;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Item;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.translate.pig.expression.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Writes the FOREACH that a {@link Relation} has been putting off. */
final class Foreaches {
  private Foreaches() {}

  /**
   * With {@code always} there is a FOREACH even if it changes nothing, and no field keeps a prefix.
   */
  static Relation settle(Relation rows, String wish, boolean always, Script script) {
    Relation.Pending pending = rows.pending();
    if (rows.columns().isEmpty()) {
      script.ignoresFields();
      return pending.bag() != null && !always
          ? flatten(rows, script)
          : settle(
              rows.open(script)
                  .with(new TreeMap<>(Map.of(-1, new Relation.Column("one", Term.literal(1))))),
              wish,
              always,
              script);
    }
    List<Term> terms = rows.columns().values().stream().map(Relation.Column::term).toList();
    if (pending.bag() != null
        && terms.stream().map(Term::value).distinct().count() < terms.size()) {
      return settle(flatten(rows, script), wish, always, script);
    }
    List<String> names = names(List.copyOf(rows.columns().values()));
    List<Item> items = new ArrayList<>();
    List<String> fields = new ArrayList<>();
    SortedMap<Integer, Relation.Column> settled = new TreeMap<>();
    rows.columns()
        .forEach(
            (position, column) -> {
              String name = names.get(items.size());
              Term term = column.term();
              boolean same =
                  term.value().equals(Expression.reference(name))
                      && (!always || rows.fields().contains(name));
              items.add(same ? Item.of(term.value()) : Item.of(term.value()).named(name));
              fields.add(same ? rows.fullName(column) : name);
              settled.put(
                  position,
                  column
                      .named(name)
                      .with(Term.of(Expression.reference(name), term.type(), term.nullable())));
            });
    boolean unchanged =
        fields.equals(rows.fields()) && items.stream().allMatch(item -> item.as().isEmpty());
    if (pending.bag() != null) {
      Item flattened =
          Item.of(Fields.of(Expression.reference(pending.bag()), terms))
              .flattened()
              .named(names.toArray(String[]::new));
      return unchanged && !always
          ? flatten(rows, script)
          : write(rows, wish, List.of(flattened), names, settled, script);
    } else if (unchanged && !always && !pending.grouped()) {
      return new Relation(rows.alias(), fields, settled, rows.subject(), Relation.Pending.NONE);
    }
    return write(rows, wish, items, fields, settled, script);
  }

  /** Turns the bag that is waiting back into rows, with all its fields. */
  static Relation flatten(Relation rows, Script script) {
    String bag = requireNonNull(rows.pending().bag());
    List<String> fields = Fields.prefixed(bag + "::", rows.fields());
    return write(
        rows,
        bag,
        List.of(Item.of(Expression.reference(bag)).flattened()),
        fields,
        rows.within(bag + "::", fields),
        script);
  }

  /** A FOREACH over the alias of some rows, after which the result has these fields and columns. */
  static Relation write(
      Relation rows,
      String wish,
      List<Item> items,
      List<String> fields,
      SortedMap<Integer, Relation.Column> columns,
      Script script) {
    Relation.Pending pending = rows.pending();
    script.say(pending.caption());
    pending.notes().forEach(script::note);
    Operator foreach =
        new Operator.Foreach(
            Span.NOWHERE,
            Name.of(rows.alias()),
            ImmutableList.copyOf(pending.steps()),
            ImmutableList.copyOf(items));
    return new Relation(
        script.assign(pending.caption().aliasOr(wish), rows.subject(), foreach),
        fields,
        columns,
        rows.subject(),
        Relation.Pending.NONE);
  }

  /** A name for each column. Two that have the same are told apart by their tables. */
  private static List<String> names(List<Relation.Column> columns) {
    Names names = new Names();
    List<String> result = new ArrayList<>();
    for (Relation.Column column : columns) {
      boolean clashes =
          !column.owner().isEmpty()
              && columns.stream()
                  .anyMatch(
                      other ->
                          other.name().equals(column.name())
                              && !other.owner().equals(column.owner()));
      result.add(names.field(clashes ? column.owner() + "_" + column.name() : column.name()));
    }
    return result;
  }
}
