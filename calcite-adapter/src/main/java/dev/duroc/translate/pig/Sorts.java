package dev.duroc.translate.pig;

import com.google.common.collect.ImmutableList;
import com.google.common.math.LongMath;
import dev.duroc.algebra.Plans;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.SortKey;
import dev.duroc.sql.function.cast.Casts;
import dev.duroc.translate.pig.expression.Terms;
import dev.duroc.translate.pig.plan.Caption;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** ORDER BY becomes ORDER, LIMIT stays LIMIT, and OFFSET numbers the rows and filters them. */
final class Sorts {
  private Sorts() {}

  static Relation translate(Sort sort, Translation translation) {
    Script script = translation.script();
    Caption caption = translation.caption(sort);
    Relation rows = translation.rows(sort.getInput());
    List<RelFieldCollation> order = sort.getCollation().getFieldCollations();
    SortKeys keys = new SortKeys(order, rows, script);
    rows = keys.addFlags(rows);
    // If columns have to be dropped after the sort, one FOREACH there may be enough.
    boolean selectsLater =
        !rows.pending().grouped()
            && rows.columns().values().stream().allMatch(Relation.Column::isField)
            && !translation
                .demand(sort)
                .used()
                .contains(
                    ImmutableBitSet.of(
                        rows.columns().keySet().stream().filter(i -> i >= 0).toList()));
    rows = selectsLater ? rows : rows.settle(keys.hasFlags() ? "flagged" : "selected", script);
    if (!order.isEmpty()) {
      script.say(caption);
      rows =
          rows.as(
              script.assign(
                  "sorted",
                  rows.subject(),
                  new Operator.Order(Span.NOWHERE, Name.of(rows.alias()), keys.in(rows), null)));
    }
    if (sort.offset == null && sort.fetch == null) {
      return rows;
    }
    script.say(caption.ofResults());
    return limit(sort, rows, script);
  }

  static Relation first(long count, Relation rows, Script script) {
    Expression limit =
        count <= Integer.MAX_VALUE ? Expression.literal((int) count) : Expression.literal(count);
    return rows.as(
        script.assign(
            count == 1 ? "first_row" : "first_" + count + "_rows",
            rows.subject(),
            new Operator.Limit(Span.NOWHERE, Name.of(rows.alias()), limit)));
  }

  /** RANK, whose number is the first field. Without keys it numbers the rows as they come. */
  static Relation rank(
      String alias, Relation rows, ImmutableList<SortKey> keys, boolean dense, Script script) {
    String ranked =
        script.assign(
            alias,
            rows.subject(),
            new Operator.Rank(Span.NOWHERE, Name.of(rows.alias()), keys, dense));
    List<String> fields = Plans.concat(List.of("rank_" + rows.alias()), rows.fields());
    return new Relation(ranked, fields, rows.columns(), rows.subject(), rows.pending());
  }

  private static Relation limit(Sort sort, Relation input, Script script) {
    long skipped = sort.offset == null ? 0 : count(sort.offset);
    Relation rows =
        sort.fetch == null
            ? input
            : first(LongMath.saturatedAdd(skipped, count(sort.fetch)), input, script);
    if (skipped == 0) {
      return rows;
    }
    script.explain(
        "Pig has no OFFSET, so number the rows and keep those after number " + skipped + ".");
    rows = rank("numbered", rows, ImmutableList.of(), false, script);
    Expression later =
        Expression.binary(
            Expression.reference(rows.fields().get(0)),
            Expression.Op.GREATER,
            Expression.literal(skipped));
    return rows.as(
        script.assign(
            "after_row_" + skipped,
            rows.subject(),
            new Operator.Filter(Span.NOWHERE, Name.of(rows.alias()), later)));
  }

  private static long count(RexNode count) {
    if (Casts.constant(count) instanceof Number number) {
      return number.longValue();
    }
    throw Terms.refusal("a LIMIT or OFFSET that is not a constant").toException();
  }
}
