package dev.duroc.translate.pig;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.GenerateItem;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.translate.pig.expression.PigExpression;
import dev.duroc.translate.pig.plan.NodeComment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import org.apache.calcite.util.Util;

/** Writes the pending FOREACH of a {@link PigRelation}. */
final class ForeachWriter {
  private ForeachWriter() {}

  /**
   * Materialises the columns as fields. If {@code always} is set, writes a FOREACH even if it
   * changes nothing, and removes the prefix from every field.
   */
  static PigRelation materialize(
      PigRelation rows, String preferredName, boolean always, PigScriptBuilder script) {
    PigRelation.Pending pending = rows.pending();
    if (rows.isPositional()) {
      GenerateItem all = GenerateItem.of(new Expression.Star(Span.NOWHERE));
      return write(rows, preferredName, List.of(all), List.of(), rows.columns(), script);
    } else if (rows.columns().isEmpty()) {
      script.ignoresFields();
      return pending.bag() != null && !always
          ? flatten(rows, script)
          : materialize(
              rows.ensureFlattened(script)
                  .with(
                      new TreeMap<>(
                          Map.of(-1, new PigRelation.Column("one", PigExpression.literal(1))))),
              preferredName,
              always,
              script);
    }
    List<PigExpression> expressions =
        rows.columns().values().stream().map(PigRelation.Column::expression).toList();
    if (pending.bag() != null
        && expressions.stream().map(PigExpression::value).distinct().count() < expressions.size()) {
      return materialize(flatten(rows, script), preferredName, always, script);
    }
    List<String> names = names(List.copyOf(rows.columns().values()));
    List<GenerateItem> items = new ArrayList<>();
    List<String> fields = new ArrayList<>();
    SortedMap<Integer, PigRelation.Column> materialized = new TreeMap<>();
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
                      : FirstRowAggregate.asItem(expression.value()).named(name));
              fields.add(same ? rows.fullName(column) : name);
              materialized.put(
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
          GenerateItem.of(FieldPrefixes.project(Expression.reference(pending.bag()), expressions))
              .flattened()
              .named(names.toArray(String[]::new));
      return unchanged && !always && !script.guessed().needsProjection(pending.bag())
          ? flatten(rows, script)
          : write(rows, preferredName, List.of(flattened), names, materialized, script);
    } else if (unchanged
        && !always
        && !pending.grouped()
        && !script.guessed().needsProjection(rows.alias())) {
      return new PigRelation(
          rows.alias(), fields, materialized, rows.subject(), PigRelation.Pending.NONE);
    }
    boolean forOtherColumns = unchanged && !always && !pending.grouped();
    return write(
        forOtherColumns
            ? rows.withComment(
                NodeComment.NONE,
                List.of("This drops any other columns that are added to the LOAD."))
            : rows,
        preferredName,
        items,
        fields,
        materialized,
        script);
  }

  /** Writes a last FOREACH, in which the columns at some positions are tuples to be flattened. */
  static PigRelation flattenTuples(
      PigRelation rows, IntPredicate isTuple, PigScriptBuilder script) {
    List<String> names = names(List.copyOf(rows.columns().values()));
    List<GenerateItem> items = new ArrayList<>();
    SortedMap<Integer, PigRelation.Column> named = new TreeMap<>();
    rows.columns()
        .forEach(
            (position, column) -> {
              String name = names.get(items.size());
              GenerateItem item = GenerateItem.of(column.expression().value());
              items.add(
                  isTuple.test(position)
                      ? item.flattened()
                      : item.value().equals(Expression.reference(name)) ? item : item.named(name));
              named.put(position, column.named(name));
            });
    return write(rows, "all_columns", items, names, named, script);
  }

  /** Flattens the pending bag back into rows, with all its fields. */
  static PigRelation flatten(PigRelation rows, PigScriptBuilder script) {
    String bag = requireNonNull(rows.pending().bag());
    List<String> fields = FieldPrefixes.prefixed(bag + "::", rows.fields());
    return write(
        rows,
        bag,
        List.of(GenerateItem.of(Expression.reference(bag)).flattened()),
        fields,
        rows.isPositional() ? rows.columns() : rows.prefixedColumns(bag + "::", fields),
        script);
  }

  /**
   * Writes a FOREACH over the alias of {@code rows}, and returns a relation with the given fields
   * and columns.
   */
  static PigRelation write(
      PigRelation rows,
      String preferredName,
      List<GenerateItem> items,
      List<String> fields,
      SortedMap<Integer, PigRelation.Column> columns,
      PigScriptBuilder script) {
    PigRelation.Pending pending = rows.pending();
    script.comments().add(pending.comment());
    pending.notes().forEach(script::note);
    Operator foreach =
        new Operator.Foreach(
            Span.NOWHERE,
            Name.of(rows.alias()),
            ImmutableList.copyOf(pending.steps()),
            withKeyFlattened(items, script.keyOf(rows.alias())));
    return new PigRelation(
        script.assign(pending.comment().aliasOr(preferredName), rows.subject(), foreach),
        fields,
        columns,
        rows.subject(),
        PigRelation.Pending.NONE);
  }

  /**
   * Replaces the parts of a composite key, where they are all listed in order, by FLATTEN(group).
   */
  private static ImmutableList<GenerateItem> withKeyFlattened(
      List<GenerateItem> items, List<Expression> key) {
    Expression group = Expression.reference("group");
    List<Expression> parts =
        Lists.transform(
            key, part -> new Expression.Projection(Span.NOWHERE, group, ImmutableList.of(part)));
    int start = Collections.indexOfSubList(Lists.transform(items, GenerateItem::value), parts);
    if (key.size() < 2 || start < 0) {
      return ImmutableList.copyOf(items);
    }
    int end = start + key.size();
    String[] names =
        items.subList(start, end).stream()
            .map(item -> item.as().get(0).name())
            .toArray(String[]::new);
    return ImmutableList.<GenerateItem>builder()
        .addAll(items.subList(0, start))
        .add(GenerateItem.of(group).flattened().named(names))
        .addAll(Util.skip(items, end))
        .build();
  }

  /**
   * A unique name for each column. Columns with the same name are prefixed with their table names.
   */
  private static List<String> names(List<PigRelation.Column> columns) {
    PigNameAllocator names = new PigNameAllocator();
    List<String> result = new ArrayList<>();
    for (PigRelation.Column column : columns) {
      boolean clashes =
          !column.owner().isEmpty()
              && !Nouns.words(column.name()).startsWith(column.owner() + "_")
              && columns.stream()
                  .anyMatch(
                      other ->
                          other.name().equals(column.name())
                              && !other.owner().equals(column.owner()));
      result.add(
          names.field(
              clashes
                  ? Nouns.words(column.owner()) + "_" + Nouns.words(column.name())
                  : column.name()));
    }
    return result;
  }
}
