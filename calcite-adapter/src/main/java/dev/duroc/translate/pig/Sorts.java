package dev.duroc.translate.pig;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import com.google.common.math.LongMath;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.SortKey;
import dev.duroc.sql.Clauses;
import dev.duroc.sql.function.Casts;
import dev.duroc.translate.pig.expression.Term;
import dev.duroc.translate.pig.expression.Terms;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** ORDER BY becomes ORDER, LIMIT stays LIMIT, and OFFSET numbers the rows and filters them. */
final class Sorts {
  private Sorts() {}

  static Relation translate(Sort sort, Demand demand, Translation translation) {
    Script script = translation.script();
    List<RelFieldCollation> keys = sort.getCollation().getFieldCollations();
    Relation rows =
        translation.translate(
            sort.getInput(), demand.inspecting(ImmutableBitSet.of(sort.getCollation().getKeys())));
    rows = keys.isEmpty() ? rows.settle("selected", script) : order(sort, rows, translation);
    if (sort.offset != null || sort.fetch != null) {
      translation.quote(sort, Clauses.Clause.LIMIT);
      rows = limit(sort, rows, script);
    }
    return rows.with(
        new TreeMap<>(
            Maps.filterKeys(rows.columns(), index -> index >= 0 && demand.used().get(index))));
  }

  private static Relation order(Sort sort, Relation input, Translation translation) {
    Script script = translation.script();
    SortedMap<Integer, Relation.Column> columns = new TreeMap<>(input.columns());
    Map<Integer, Boolean> descendingByColumn = new LinkedHashMap<>();
    for (RelFieldCollation key : sort.getCollation().getFieldCollations()) {
      Relation.Column column = input.column(key.getFieldIndex());
      boolean descending = key.direction.isDescending();
      if (column.term().nullable()
          && descending == (key.nullDirection == RelFieldCollation.NullDirection.FIRST)) {
        script.note(
            "Pig sorts NULL below every value, and this query above, so sort on a flag first.");
        int flag = sort.getRowType().getFieldCount() + columns.size();
        columns.put(
            flag,
            new Relation.Column(
                column.name() + "_is_null",
                Term.choice(column.term().isNull(), Term.literal(1), Term.literal(0))));
        descendingByColumn.put(flag, descending);
      }
      descendingByColumn.putIfAbsent(key.getFieldIndex(), descending);
    }
    Relation rows =
        input
            .with(columns)
            .settle(columns.size() > input.columns().size() ? "flagged" : "selected", script);
    ImmutableList<SortKey> keys =
        descendingByColumn.entrySet().stream()
            .map(key -> new SortKey(rows.term(key.getKey()).value(), key.getValue()))
            .collect(toImmutableList());
    translation.quote(sort, Clauses.Clause.ORDER);
    return rows.as(
        script.assign(
            "sorted", new Operator.Order(Span.NOWHERE, Name.of(rows.alias()), keys, null)));
  }

  private static Relation limit(Sort sort, Relation input, Script script) {
    long skipped = sort.offset == null ? 0 : count(sort.offset);
    Relation rows = input;
    if (sort.fetch != null) {
      long last = LongMath.saturatedAdd(skipped, count(sort.fetch));
      Expression count =
          last <= Integer.MAX_VALUE ? Expression.literal((int) last) : Expression.literal(last);
      rows =
          rows.as(
              script.assign(
                  "first_" + last, new Operator.Limit(Span.NOWHERE, Name.of(rows.alias()), count)));
    }
    if (skipped == 0) {
      return rows;
    }
    script.explain(
        "Pig has no OFFSET, so number the rows and keep those after number " + skipped + ".");
    String number = "rank_" + rows.alias();
    String numbered =
        script.assign(
            "numbered",
            new Operator.Rank(Span.NOWHERE, Name.of(rows.alias()), ImmutableList.of(), false));
    Expression later =
        Expression.binary(
            Expression.reference(number), Expression.Op.GREATER, Expression.literal(skipped));
    String kept =
        script.assign(
            "after_" + skipped, new Operator.Filter(Span.NOWHERE, Name.of(numbered), later));
    return new Relation(
        kept,
        Stream.concat(Stream.of(number), rows.fields().stream()).toList(),
        rows.columns(),
        List.of(),
        rows.source());
  }

  private static long count(RexNode count) {
    if (Casts.constant(count) instanceof Number number) {
      return number.longValue();
    }
    throw Terms.refusal("a LIMIT or OFFSET that is not a constant").toException();
  }
}
