package dev.duroc.translate.pig;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.RelNodes;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.translate.pig.expression.Guard;
import dev.duroc.translate.pig.expression.PigExpression;
import dev.duroc.translate.pig.plan.ScalarRelation;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Values;

/**
 * Translates a join to JOIN, or to CROSS if it has no keys. A single-row relation is read as a
 * scalar instead.
 */
final class JoinTranslator {
  private static final String READS_SCALAR = "A relation of one row can be read like a value.";

  private JoinTranslator() {}

  static PigRelation translate(Join join, QueryTranslator translator) {
    if (join.getRight() instanceof ScalarRelation scalar) {
      return withScalar(join, scalar, translator);
    } else if (!join.getJoinType().projectsRight()) {
      return SemiJoinTranslator.translate(join, translator);
    }
    JoinInputs inputs = JoinInputs.of(join, translator);
    PigRelation left = inputs.left();
    PigRelation right = inputs.right();
    JoinRelType type = join.getJoinType();
    String alias = write(join, inputs, translator);
    boolean pairs = inputs.leftKeys().isEmpty() || left.subject().equals(right.subject());
    List<String> fields =
        RelNodes.concat(
            FieldPrefixes.prefixed(left.alias() + "::", left.fields()),
            FieldPrefixes.prefixed(right.alias() + "::", right.fields()));
    SortedMap<Integer, PigRelation.Column> columns = new TreeMap<>();
    left.prefixedColumns(left.alias() + "::", fields)
        .forEach(
            (index, column) -> columns.put(index, nullPadded(column, type.generatesNullsOnLeft())));
    right
        .prefixedColumns(right.alias() + "::", fields)
        .forEach(
            (index, column) -> {
              if (index >= 0) {
                columns.put(
                    RelNodes.width(join.getLeft()) + index,
                    nullPadded(column, type.generatesNullsOnRight()));
              }
            });
    String subject =
        right.subject().equals("group") ? left.subject() : pairs ? "pair" : PigRelation.ROW;
    return new PigRelation(
        alias,
        fields,
        type == JoinRelType.INNER
            ? FilterTranslator.withoutNulls(columns, join.getCondition())
            : columns,
        subject,
        PigRelation.Pending.NONE);
  }

  /** Writes the JOIN or the CROSS, and returns its alias. */
  static String write(Join join, JoinInputs inputs, QueryTranslator translator) {
    PigScriptBuilder script = translator.script();
    PigRelation left = inputs.left();
    PigRelation right = inputs.right();
    JoinRelType type = join.getJoinType();
    boolean cross = inputs.leftKeys().isEmpty();
    if (cross
        && !translator.comment(join).quotes().stream()
            .anyMatch(excerpt -> excerpt.text().regionMatches(true, 0, "CROSS", 0, 5))) {
      script.comments().explain("With no equality to join on, pair every row with every row.");
    }
    Operator operator =
        cross
            ? new Operator.Cross(
                Span.NOWHERE, ImmutableList.of(Name.of(left.alias()), Name.of(right.alias())))
            : new Operator.Join(
                Span.NOWHERE, Operator.JoinType.valueOf(type.name()), inputs.keyed());
    String name = NameSuggester.joined(left, right, cross);
    name =
        script.aliases().isFree(name) || type == JoinRelType.INNER
            ? name
            : name + "_" + type.lowerName;
    return script.assign(translator.comment(join).aliasOr(name), PigRelation.ROW, operator);
  }

  private static PigRelation.Column nullPadded(PigRelation.Column column, boolean padded) {
    return padded
        ? column.with(
            PigExpression.of(column.expression().expression(), column.expression().type(), true))
        : column;
  }

  private static PigRelation withScalar(
      Join join, ScalarRelation scalar, QueryTranslator translator) {
    PigScriptBuilder script = translator.script();
    if (join.getLeft() instanceof Values seed
        && seed.getTuples().size() == 1
        && translator.usage(seed).used().isEmpty()
        && !translator.usage(scalar).used().isEmpty()
        && !script.guards().needs(Guard.EMPTY_SUBQUERY)) {
      // The query has no table, so the subquery's row is its own.
      PigRelation value = translator.rows(scalar.getInput());
      SortedMap<Integer, PigRelation.Column> shifted = new TreeMap<>();
      value.columns().forEach((index, column) -> shifted.put(RelNodes.width(seed) + index, column));
      return value.with(shifted);
    }
    PigRelation rows = GroupByTranslator.ungrouped(translator.rows(join.getLeft()), script);
    if (translator.usage(scalar).used().isEmpty()) {
      return rows;
    }
    script.share(rows.alias());
    if (rows.columns().isEmpty() && !ValuesTranslator.isValues(join.getLeft())) {
      script.ignoresFields();
    }
    SortedMap<Integer, PigRelation.Column> columns = new TreeMap<>(rows.columns());
    columns.putAll(scalarColumns(join, scalar, rows, translator));
    script.note(READS_SCALAR);
    return rows.with(columns);
  }

  /**
   * Writes a scalar's statements, and returns its columns as a statement on {@code rows} reads
   * them.
   */
  static SortedMap<Integer, PigRelation.Column> scalarColumns(
      Join join, ScalarRelation scalar, PigRelation rows, QueryTranslator translator) {
    PigScriptBuilder script = translator.script();
    PigRelation value = translator.rows(scalar.getInput());
    boolean readsField =
        QueryTranslator.belowProjections(scalar.getInput()) instanceof Sort limit
            && translator.isReadAsScalar(limit)
            && value.fields().stream().noneMatch(field -> field.contains("::"));
    value = readsField ? value.ensureFields(script) : value.materialize(script);
    if (FieldPrefixes.has(rows.fields(), value.alias())) {
      value = value.copy(value.alias() + "_row", script);
    }
    script.share(value.alias());

    SortedMap<Integer, PigRelation.Column> columns = new TreeMap<>();
    Expression row = Expression.reference(value.alias());
    value
        .columns()
        .forEach(
            (index, column) ->
                columns.put(
                    RelNodes.width(join.getLeft()) + index,
                    column.with(
                        PigExpression.of(
                            FieldPrefixes.project(row, List.of(column.expression())),
                            column.expression().type(),
                            true))));
    return columns;
  }
}
