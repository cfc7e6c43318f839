package dev.duroc.translate.pig;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.GenerateItem;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.translate.pig.expression.PigExpression;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Writes the FOREACH that a {@link PigRelation} has been putting off. */
final class ForeachWriter {
  private ForeachWriter() {}

  /**
   * With {@code always} there is a FOREACH even if it changes nothing, and no field keeps a prefix.
   */
  static PigRelation settle(
      PigRelation rows, String wish, boolean always, PigScriptBuilder script) {
    PigRelation.Pending pending = rows.pending();
    if (rows.columns().isEmpty()) {
      script.ignoresFields();
      return pending.bag() != null && !always
          ? flatten(rows, script)
          : settle(
              rows.open(script)
                  .with(
                      new TreeMap<>(
                          Map.of(-1, new PigRelation.Column("one", PigExpression.literal(1))))),
              wish,
              always,
              script);
    }
    List<PigExpression> terms =
        rows.columns().values().stream().map(PigRelation.Column::expression).toList();
    if (pending.bag() != null
        && terms.stream().map(PigExpression::value).distinct().count() < terms.size()) {
      return settle(flatten(rows, script), wish, always, script);
    }
    List<String> names = names(List.copyOf(rows.columns().values()));
    List<GenerateItem> items = new ArrayList<>();
    List<String> fields = new ArrayList<>();
    SortedMap<Integer, PigRelation.Column> settled = new TreeMap<>();
    rows.columns()
        .forEach(
            (position, column) -> {
              String name = names.get(items.size());
              PigExpression expression = column.expression();
              boolean same =
                  expression.value().equals(Expression.reference(name))
                      && (!always || rows.fields().contains(name));
              items.add(
                  same
                      ? GenerateItem.of(expression.value())
                      : GenerateItem.of(expression.value()).named(name));
              fields.add(same ? rows.fullName(column) : name);
              settled.put(
                  position,
                  column
                      .named(name)
                      .with(
                          PigExpression.of(
                              Expression.reference(name),
                              expression.type(),
                              expression.nullable())));
            });
    boolean unchanged =
        fields.equals(rows.fields()) && items.stream().allMatch(item -> item.as().isEmpty());
    if (pending.bag() != null) {
      GenerateItem flattened =
          GenerateItem.of(FieldPrefixes.of(Expression.reference(pending.bag()), terms))
              .flattened()
              .named(names.toArray(String[]::new));
      return unchanged && !always
          ? flatten(rows, script)
          : write(rows, wish, List.of(flattened), names, settled, script);
    } else if (unchanged && !always && !pending.grouped()) {
      return new PigRelation(
          rows.alias(), fields, settled, rows.subject(), PigRelation.Pending.NONE);
    }
    return write(rows, wish, items, fields, settled, script);
  }

  /** Turns the bag that is waiting back into rows, with all its fields. */
  static PigRelation flatten(PigRelation rows, PigScriptBuilder script) {
    String bag = requireNonNull(rows.pending().bag());
    List<String> fields = FieldPrefixes.prefixed(bag + "::", rows.fields());
    return write(
        rows,
        bag,
        List.of(GenerateItem.of(Expression.reference(bag)).flattened()),
        fields,
        rows.within(bag + "::", fields),
        script);
  }

  /** A FOREACH over the alias of some rows, after which the result has these fields and columns. */
  static PigRelation write(
      PigRelation rows,
      String wish,
      List<GenerateItem> items,
      List<String> fields,
      SortedMap<Integer, PigRelation.Column> columns,
      PigScriptBuilder script) {
    PigRelation.Pending pending = rows.pending();
    script.say(pending.comment());
    pending.notes().forEach(script::note);
    Operator foreach =
        new Operator.Foreach(
            Span.NOWHERE,
            Name.of(rows.alias()),
            ImmutableList.copyOf(pending.steps()),
            ImmutableList.copyOf(items));
    return new PigRelation(
        script.assign(pending.comment().aliasOr(wish), rows.subject(), foreach),
        fields,
        columns,
        rows.subject(),
        PigRelation.Pending.NONE);
  }

  /** A name for each column. Two that have the same are told apart by their tables. */
  private static List<String> names(List<PigRelation.Column> columns) {
    PigNameAllocator names = new PigNameAllocator();
    List<String> result = new ArrayList<>();
    for (PigRelation.Column column : columns) {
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
