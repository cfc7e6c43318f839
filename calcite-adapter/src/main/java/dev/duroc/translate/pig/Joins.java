package dev.duroc.translate.pig;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.Plans;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.translate.pig.expression.Term;
import dev.duroc.translate.pig.plan.Scalar;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;

/** A join becomes JOIN, or CROSS if it has no keys. A relation of one row is read like a value. */
final class Joins {
  private Joins() {}

  static Relation translate(Join join, Translation translation) {
    if (join.getRight() instanceof Scalar scalar) {
      return withScalar(join, scalar, translation);
    } else if (!join.getJoinType().projectsRight()) {
      return Lookups.translate(join, translation);
    }
    Script script = translation.script();
    Sides sides = Sides.of(join, translation);
    Relation left = sides.left();
    Relation right = sides.right();
    JoinRelType type = join.getJoinType();
    boolean cross = sides.leftKeys().isEmpty();
    if (cross
        && !translation.caption(join).quotes().stream()
            .anyMatch(quote -> quote.text().regionMatches(true, 0, "CROSS", 0, 5))) {
      script.explain("With no equality to join on, pair every row with every row.");
    }
    Operator operator =
        cross
            ? new Operator.Cross(
                Span.NOWHERE, ImmutableList.of(Name.of(left.alias()), Name.of(right.alias())))
            : new Operator.Join(
                Span.NOWHERE, Operator.JoinType.valueOf(type.name()), sides.keyed());
    boolean pairs = cross || left.subject().equals(right.subject());
    String alias =
        script.assign(
            translation.caption(join).aliasOr(name(left, right, cross)), Relation.ROW, operator);
    List<String> fields =
        Plans.concat(
            Fields.prefixed(left.alias() + "::", left.fields()),
            Fields.prefixed(right.alias() + "::", right.fields()));
    SortedMap<Integer, Relation.Column> columns = new TreeMap<>();
    left.within(left.alias() + "::", fields)
        .forEach(
            (index, column) -> columns.put(index, padded(column, type.generatesNullsOnLeft())));
    right
        .within(right.alias() + "::", fields)
        .forEach(
            (index, column) -> {
              if (index >= 0) {
                columns.put(
                    Plans.width(join.getLeft()) + index,
                    padded(column, type.generatesNullsOnRight()));
              }
            });
    String subject =
        right.subject().equals("group") ? left.subject() : pairs ? "pair" : Relation.ROW;
    return new Relation(
        alias,
        fields,
        type == JoinRelType.INNER ? Filters.withoutNulls(columns, join.getCondition()) : columns,
        subject,
        Relation.Pending.NONE);
  }

  private static String name(Relation left, Relation right, boolean cross) {
    boolean composite =
        left.subject().equals(Relation.ROW)
            || left.subject().equals("pair")
            || left.subject().equals("group");
    if (right.subject().equals("group") || right.subject().equals(Relation.ROW)) {
      return cross
          ? "pairs"
          : "with_"
              + (right.columns().isEmpty()
                  ? right.alias()
                  : right.column(right.columns().lastKey()).name());
    } else if (left.subject().equals(right.subject())) {
      return left.subject() + "_pairs";
    }
    return composite
        ? "with_" + right.subject()
        : left.subject() + "_" + right.subject() + (cross ? "_pairs" : "");
  }

  private static Relation.Column padded(Relation.Column column, boolean padded) {
    return padded
        ? column.with(Term.of(column.term().expression(), column.term().type(), true))
        : column;
  }

  private static Relation withScalar(Join join, Scalar scalar, Translation translation) {
    Script script = translation.script();
    Relation rows = Groupings.ungrouped(translation.rows(join.getLeft()), script);
    if (translation.demand(scalar).used().isEmpty()) {
      return rows;
    }
    script.share(rows.alias());
    if (rows.columns().isEmpty() && !Constants.areIn(join.getLeft())) {
      script.ignoresFields();
    }
    Relation value = translation.rows(scalar.getInput());
    value = value.settle(Naming.selected(value), script);
    if (Fields.has(rows.fields(), value.alias())) {
      value = value.copy(value.alias() + "_row", script);
    }
    script.share(value.alias());
    script.note("A relation of one row can be read like a value.");
    SortedMap<Integer, Relation.Column> columns = new TreeMap<>(rows.columns());
    Expression row = Expression.reference(value.alias());
    value
        .columns()
        .forEach(
            (index, column) ->
                columns.put(
                    Plans.width(join.getLeft()) + index,
                    column.with(
                        Term.of(
                            Fields.of(row, List.of(column.term())), column.term().type(), true))));
    return rows.with(columns);
  }
}
