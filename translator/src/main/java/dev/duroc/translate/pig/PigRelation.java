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
 * The output of a plan node, as expressions over the fields of a Pig alias. A FOREACH evaluates the
 * expressions only when an operator needs them as fields, so one FOREACH can cover several nodes.
 *
 * @param fields the fully prefixed names of the fields that the expressions read, in order
 * @param columns the node's used columns, by position
 * @param subject a noun for one row, from which names are derived
 */
record PigRelation(
    String alias,
    List<String> fields,
    SortedMap<Integer, Column> columns,
    String subject,
    Pending pending) {
  /** The subject of rows that do not come from a single table. */
  static final String ROW = "row";

  /**
   * A column's preferred name and the expression that computes it.
   *
   * @param owner the query's name for the column's table, used to disambiguate columns with the
   *     same name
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
   * The FOREACH that has not been written yet.
   *
   * @param notes notes on how its expressions differ from the SQL
   * @param steps the statements of its nested block
   * @param grouped whether the alias holds groups, in which case the FOREACH must precede any other
   *     operator
   * @param bag the bag that it flattens, in which case the relation's fields are those of the bag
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
    return requireNonNull(columns.get(position), "a column that was not marked as used");
  }

  /** Whether the alias has no schema, so that its columns go by position. */
  boolean isPositional() {
    return columns.values().stream()
        .anyMatch(column -> column.expression().expression() instanceof Expression.Range);
  }

  PigExpression expression(int position) {
    return column(position).expression();
  }

  /** Whether a column has yet to have the CSV loader's '' turned into NULL. */
  boolean hasEmptyAsNull() {
    return columns.values().stream().anyMatch(column -> column.expression().isEmptyAsNull());
  }

  RexTranslator rexTranslator(ScriptAnnotations annotations) {
    return new RexTranslator(this::expression, annotations);
  }

  PigRelation with(SortedMap<Integer, Column> newColumns) {
    return new PigRelation(alias, fields, newColumns, subject, pending);
  }

  PigRelation retain(ImmutableBitSet positions) {
    return with(
        new TreeMap<>(
            Maps.filterKeys(columns, position -> position >= 0 && positions.get(position))));
  }

  /** This relation's columns over another alias that has the same fields. */
  PigRelation withAlias(String newAlias) {
    return new PigRelation(newAlias, fields, columns, subject, pending);
  }

  PigRelation withSubject(String newSubject) {
    return new PigRelation(alias, fields, columns, newSubject, pending);
  }

  /** Adds a comment and notes to the pending FOREACH. They are printed only if it is written. */
  PigRelation withComment(NodeComment comment, List<String> notes) {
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

  /**
   * Rewrites the columns, which must be field references, for an alias in which those fields have a
   * prefix.
   */
  SortedMap<Integer, Column> prefixedColumns(String prefix, List<String> newFields) {
    SortedMap<Integer, Column> moved = new TreeMap<>();
    columns.forEach(
        (position, column) ->
            moved.put(
                position,
                column.with(
                    FieldPrefixes.reference(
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

  /**
   * Ensures that every column is a field, writing a FOREACH if necessary. A field's name may differ
   * from its column's.
   */
  PigRelation ensureFields(String aliasIfNeeded, PigScriptBuilder script) {
    if (pending.bag() != null || isPositional()) {
      return ensureFlattened(script);
    }
    return pending.grouped() || !columns.values().stream().allMatch(Column::isField)
        ? materialize(aliasIfNeeded, script)
        : new PigRelation(alias, fields, columns, subject, Pending.NONE);
  }

  PigRelation ensureFields(PigScriptBuilder script) {
    return ensureFields(NameSuggester.projected(this), script);
  }

  PigRelation materialize(PigScriptBuilder script) {
    return materialize(NameSuggester.projected(this), script);
  }

  /**
   * Flattens the pending bag, if any, so that columns can be used in expressions and new ones
   * added.
   */
  PigRelation ensureFlattened(PigScriptBuilder script) {
    return pending.bag() == null ? this : ForeachWriter.flatten(this, script);
  }

  /**
   * Ensures that the alias's fields are exactly the columns, with the same names and order, writing
   * a FOREACH if necessary.
   */
  PigRelation materialize(String aliasIfNeeded, PigScriptBuilder script) {
    return ForeachWriter.materialize(this, aliasIfNeeded, false, script);
  }

  /**
   * Like {@link #materialize}, but always writes a FOREACH, even a plain copy, and leaves no prefix
   * on any field.
   */
  PigRelation copy(String newAlias, PigScriptBuilder script) {
    return ForeachWriter.materialize(this, newAlias, true, script);
  }
}
