package dev.duroc.translate.pig;

import com.google.common.collect.ImmutableList;
import com.google.common.math.LongMath;
import dev.duroc.algebra.RelNodes;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.SortKey;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.translate.pig.expression.RexTranslator;
import dev.duroc.translate.pig.plan.NodeComment;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Translates ORDER BY to ORDER, LIMIT to LIMIT, and OFFSET to numbering the rows and filtering on
 * the number.
 */
final class SortTranslator {
  private SortTranslator() {}

  static PigRelation translate(Sort sort, QueryTranslator translator) {
    PigScriptBuilder script = translator.script();
    NodeComment comment = translator.comment(sort);
    PigRelation rows = translator.rows(sort.getInput());
    List<RelFieldCollation> order = sort.getCollation().getFieldCollations();
    SortKeyTranslator keys = new SortKeyTranslator(order, rows, script);
    rows = keys.addFlags(rows);
    // If columns have to be dropped after the sort, one FOREACH there may be enough.
    boolean selectsLater =
        !rows.pending().grouped()
            && rows.columns().values().stream().allMatch(PigRelation.Column::isField)
            && !translator
                .usage(sort)
                .used()
                .contains(
                    ImmutableBitSet.of(
                        rows.columns().keySet().stream().filter(i -> i >= 0).toList()));
    rows = selectsLater ? rows : rows.materialize(script);
    if (!order.isEmpty()) {
      script.addComment(comment);
      rows =
          rows.withAlias(
              script.assign(
                  NameSuggester.sorted(order, rows),
                  rows.subject(),
                  new Operator.Order(
                      Span.NOWHERE, Name.of(rows.alias()), keys.sortKeys(rows), null)));
    }
    if (sort.offset == null && sort.fetch == null) {
      return rows;
    }
    script.addComment(comment.ofResults());
    return limit(sort, rows, script);
  }

  /** Writes LIMIT, over rows that are in this order. */
  static PigRelation first(
      long count, List<RelFieldCollation> order, PigRelation rows, PigScriptBuilder script) {
    Expression limit =
        count <= Integer.MAX_VALUE ? Expression.literal((int) count) : Expression.literal(count);
    return rows.withAlias(
        script.assign(
            NameSuggester.first(count, order, rows),
            rows.subject(),
            new Operator.Limit(Span.NOWHERE, Name.of(rows.alias()), limit)));
  }

  /**
   * Writes RANK, which adds the rank as the first field. Without keys, it numbers the rows in input
   * order.
   */
  static PigRelation rank(
      String alias,
      PigRelation rows,
      ImmutableList<SortKey> keys,
      boolean dense,
      PigScriptBuilder script) {
    String ranked =
        script.assign(
            alias,
            rows.subject(),
            new Operator.Rank(Span.NOWHERE, Name.of(rows.alias()), keys, dense));
    List<String> fields = RelNodes.concat(List.of("rank_" + rows.alias()), rows.fields());
    return new PigRelation(ranked, fields, rows.columns(), rows.subject(), rows.pending());
  }

  private static PigRelation limit(Sort sort, PigRelation input, PigScriptBuilder script) {
    long skipped = sort.offset == null ? 0 : count(sort.offset);
    PigRelation rows =
        sort.fetch == null
            ? input
            : first(
                LongMath.saturatedAdd(skipped, count(sort.fetch)),
                sort.getCollation().getFieldCollations(),
                input,
                script);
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
    return rows.withAlias(
        script.assign(
            "after_row_" + skipped,
            rows.subject(),
            new Operator.Filter(Span.NOWHERE, Name.of(rows.alias()), later)));
  }

  private static long count(RexNode count) {
    if (SqlCasts.constant(count) instanceof Number number) {
      return number.longValue();
    }
    throw RexTranslator.unsupported("a LIMIT or OFFSET that is not a constant").toException();
  }
}
