package dev.duroc.translate.pig;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.duroc.algebra.Plans;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.translate.pig.expression.Remarks;
import dev.duroc.translate.pig.expression.Term;
import dev.duroc.translate.pig.expression.Terms;
import dev.duroc.translate.pig.plan.Caption;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A node's rows, as terms over the fields of an alias. A FOREACH works the terms out only when an
 * operator needs them as fields, so that one FOREACH can stand for several nodes.
 *
 * @param fields the full names of the fields that the terms read, in order
 * @param columns those of the node's columns that are in demand, by position
 * @param subject a noun for one of the rows, from which names are made
 */
record Relation(
    String alias,
    List<String> fields,
    SortedMap<Integer, Column> columns,
    String subject,
    Pending pending) {
  /** The subject of rows that are no one table's. */
  static final String ROW = "row";

  /**
   * A column: what it should be called, and how to work it out.
   *
   * @param owner what the query calls its table, which tells it from another of the same name
   */
  record Column(String name, Term term, String owner) {
    Column(String name, Term term) {
      this(name, term, "");
    }

    Column with(Term other) {
      return new Column(name, other, owner);
    }

    Column named(String other) {
      return new Column(other, term, owner);
    }

    boolean isField() {
      return term.expression() instanceof Expression.Reference;
    }
  }

  /**
   * What is known of the FOREACH that is still to be written.
   *
   * @param notes how its terms differ from SQL's
   * @param steps what its block must do first
   * @param grouped whether the alias holds groups, so that it must come before any other operator
   * @param bag the bag that it flattens, in which case the fields are that bag's
   */
  record Pending(
      Caption caption,
      List<String> notes,
      List<Operator.Step> steps,
      boolean grouped,
      @Nullable String bag) {
    static final Pending NONE = new Pending(Caption.NONE, List.of(), List.of(), false, null);

    static Pending ofGroups(Caption caption, List<Operator.Step> steps, @Nullable String bag) {
      return new Pending(caption, List.of(), steps, true, bag);
    }
  }

  Column column(int position) {
    return requireNonNull(columns.get(position), "a column that was not demanded");
  }

  Term term(int position) {
    return column(position).term();
  }

  Terms terms(Remarks remarks) {
    return new Terms(this::term, remarks);
  }

  Relation with(SortedMap<Integer, Column> newColumns) {
    return new Relation(alias, fields, newColumns, subject, pending);
  }

  Relation only(ImmutableBitSet positions) {
    return with(
        new TreeMap<>(
            Maps.filterKeys(columns, position -> position >= 0 && positions.get(position))));
  }

  /** The same columns over another alias that has the same fields. */
  Relation as(String newAlias) {
    return new Relation(newAlias, fields, columns, subject, pending);
  }

  Relation about(String newSubject) {
    return new Relation(alias, fields, columns, newSubject, pending);
  }

  /** These rows, with more to say above their FOREACH if they come to need one. */
  Relation saying(Caption caption, List<String> notes) {
    return new Relation(
        alias,
        fields,
        columns,
        subject,
        new Pending(
            pending.caption().and(caption),
            Plans.concat(pending.notes(), notes),
            pending.steps(),
            pending.grouped(),
            pending.bag()));
  }

  /** The columns, which must be fields, over an alias that has those fields behind a prefix. */
  SortedMap<Integer, Column> within(String prefix, List<String> newFields) {
    SortedMap<Integer, Column> moved = new TreeMap<>();
    columns.forEach(
        (position, column) ->
            moved.put(
                position,
                column.with(
                    Fields.term(
                        prefix + fullName(column),
                        newFields,
                        column.term().type(),
                        column.term().nullable()))));
    return moved;
  }

  String fullName(Column field) {
    return Fields.resolve(((Expression.Reference) field.term().expression()).name(), fields);
  }

  /** These rows with every column a field, though perhaps one of another name. */
  Relation computed(String aliasIfNeeded, Script script) {
    if (pending.bag() != null) {
      return Foreaches.flatten(this, script);
    }
    return pending.grouped() || !columns.values().stream().allMatch(Column::isField)
        ? settle(aliasIfNeeded, script)
        : new Relation(alias, fields, columns, subject, Pending.NONE);
  }

  /** These rows in a form that columns can be worked out from, and added to. */
  Relation open(Script script) {
    return pending.bag() == null ? this : Foreaches.flatten(this, script);
  }

  /** These rows under an alias whose fields are just the columns, with their names and order. */
  Relation settle(String aliasIfNeeded, Script script) {
    return Foreaches.settle(this, aliasIfNeeded, false, script);
  }

  /** The same, even if that only makes a copy, and with no prefix on any field. */
  Relation copy(String newAlias, Script script) {
    return Foreaches.settle(this, newAlias, true, script);
  }
}
