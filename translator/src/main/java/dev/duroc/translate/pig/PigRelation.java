package dev.duroc.translate.pig;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.duroc.algebra.RelNodes;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.translate.pig.expression.PigExpression;
import dev.duroc.translate.pig.expression.RexTranslator;
import dev.duroc.translate.pig.expression.ScriptAnnotations;
import dev.duroc.translate.pig.plan.NodeComment;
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
record PigRelation(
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
  record Column(String name, PigExpression expression, String owner) {
    Column(String name, PigExpression expression) {
      this(name, expression, "");
    }

    Column with(PigExpression other) {
      return new Column(name, other, owner);
    }

    Column named(String other) {
      return new Column(other, expression, owner);
    }

    boolean isField() {
      return expression.expression() instanceof Expression.Reference;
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
      NodeComment comment,
      List<String> notes,
      List<Operator.Step> steps,
      boolean grouped,
      @Nullable String bag) {
    static final Pending NONE = new Pending(NodeComment.NONE, List.of(), List.of(), false, null);

    static Pending ofGroups(NodeComment comment, List<Operator.Step> steps, @Nullable String bag) {
      return new Pending(comment, List.of(), steps, true, bag);
    }
  }

  Column column(int position) {
    return requireNonNull(columns.get(position), "a column that was not demanded");
  }

  PigExpression term(int position) {
    return column(position).expression();
  }

  RexTranslator terms(ScriptAnnotations annotations) {
    return new RexTranslator(this::term, annotations);
  }

  PigRelation with(SortedMap<Integer, Column> newColumns) {
    return new PigRelation(alias, fields, newColumns, subject, pending);
  }

  PigRelation only(ImmutableBitSet positions) {
    return with(
        new TreeMap<>(
            Maps.filterKeys(columns, position -> position >= 0 && positions.get(position))));
  }

  /** The same columns over another alias that has the same fields. */
  PigRelation as(String newAlias) {
    return new PigRelation(newAlias, fields, columns, subject, pending);
  }

  PigRelation about(String newSubject) {
    return new PigRelation(alias, fields, columns, newSubject, pending);
  }

  /** These rows, with more to say above their FOREACH if they come to need one. */
  PigRelation saying(NodeComment comment, List<String> notes) {
    return new PigRelation(
        alias,
        fields,
        columns,
        subject,
        new Pending(
            pending.comment().and(comment),
            RelNodes.concat(pending.notes(), notes),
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
                    FieldPrefixes.term(
                        prefix + fullName(column),
                        newFields,
                        column.expression().type(),
                        column.expression().nullable()))));
    return moved;
  }

  String fullName(Column field) {
    return FieldPrefixes.resolve(
        ((Expression.Reference) field.expression().expression()).name(), fields);
  }

  /** These rows with every column a field, though perhaps one of another name. */
  PigRelation computed(String aliasIfNeeded, PigScriptBuilder script) {
    if (pending.bag() != null) {
      return ForeachWriter.flatten(this, script);
    }
    return pending.grouped() || !columns.values().stream().allMatch(Column::isField)
        ? settle(aliasIfNeeded, script)
        : new PigRelation(alias, fields, columns, subject, Pending.NONE);
  }

  /** These rows in a form that columns can be worked out from, and added to. */
  PigRelation open(PigScriptBuilder script) {
    return pending.bag() == null ? this : ForeachWriter.flatten(this, script);
  }

  /** These rows under an alias whose fields are just the columns, with their names and order. */
  PigRelation settle(String aliasIfNeeded, PigScriptBuilder script) {
    return ForeachWriter.settle(this, aliasIfNeeded, false, script);
  }

  /** The same, even if that only makes a copy, and with no prefix on any field. */
  PigRelation copy(String newAlias, PigScriptBuilder script) {
    return ForeachWriter.settle(this, newAlias, true, script);
  }
}
