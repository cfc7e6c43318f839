package dev.duroc.translate.pig;

import com.google.common.collect.ImmutableList;
import com.google.common.math.LongMath;
import dev.duroc.algebra.RelNodes;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Feature;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.SortKey;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.translate.pig.expression.RexTranslator;
import dev.duroc.translate.pig.plan.NodeComment;
import java.util.List;
import org.apache.calcite.rel.RelCollations;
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
    ImmutableBitSet used = translator.usage(sort).used();
    List<RelFieldCollation> order = onUsedColumns(sort, used, rows);
    ImmutableBitSet keyColumns = ImmutableBitSet.of(RelCollations.ordinals(order));
    rows = rows.retain(used.union(keyColumns));
    SortKeyTranslator keys =
        new SortKeyTranslator(order, rows, column -> translator.isFromTable(sort, column), script);
    rows = keys.addFlags(rows);
    // If a FOREACH must follow the sort anyway, that one may be enough.
    boolean selectsLater =
        !rows.pending().grouped()
            && !keys.hasFlags()
            && rows.retain(keyColumns).columns().values().stream()
                .allMatch(PigRelation.Column::isField)
            && (!used.contains(keyColumns)
                || translator.unknownColumns().areInResult()
                || translator.isReadAsScalar(sort));
    rows = selectsLater ? rows : rows.materialize(script);
    if (!order.isEmpty()) {
      script.comments().add(comment);
      rows =
          rows.withAlias(
              script.assign(
                  NameSuggester.sorted(order, rows),
                  rows.subject(),
                  new Operator.Order(
                      Span.NOWHERE, Name.of(rows.alias()), keys.sortKeys(rows), null)));
    }
    return limit(sort, order, rows, translator);
  }

  /** The sort keys, with a selected aggregate in place of a copy of it that only ORDER BY has. */
  private static List<RelFieldCollation> onUsedColumns(
      Sort sort, ImmutableBitSet used, PigRelation rows) {
    return sort.getCollation().getFieldCollations().stream()
        .map(
            key ->
                used.get(key.getFieldIndex()) || !rows.pending().grouped()
                    ? key
                    : used.asList().stream()
                        .filter(
                            column ->
                                rows.expression(column)
                                    .equals(rows.expression(key.getFieldIndex())))
                        .findFirst()
                        .map(key::withFieldIndex)
                        .orElse(key))
        .toList();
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
    if (rows.isPositional()) {
      return rows.withAlias(ranked).with(WholeRowTranslator.shifted(rows));
    }
    List<String> fields = RelNodes.concat(List.of("rank_" + rows.alias()), rows.fields());
    return new PigRelation(ranked, fields, rows.columns(), rows.subject(), rows.pending());
  }

  /** Writes the LIMIT and the OFFSET of a sort, if it has them. */
  static PigRelation limit(
      Sort sort, List<RelFieldCollation> order, PigRelation input, QueryTranslator translator) {
    if (sort.offset == null && sort.fetch == null) {
      return input;
    }
    PigScriptBuilder script = translator.script();
    explainLimit(sort, translator);
    long skipped = sort.offset == null ? 0 : count(sort.offset);
    long last =
        sort.fetch == null ? Long.MAX_VALUE : LongMath.saturatedAdd(skipped, count(sort.fetch));
    // LIMIT saves work, but the FILTER of an OFFSET can test both ends.
    boolean limits = sort.fetch != null && (skipped == 0 || script.style() == Style.EXACT);
    PigRelation rows = limits ? first(last, order, input, script) : input;
    if (skipped == 0) {
      return rows;
    }
    Expression number =
        rows.isPositional()
            ? WholeRowTranslator.position(0)
            : Expression.reference("rank_" + rows.alias());
    Expression wanted =
        Expression.binary(number, Expression.Op.GREATER, Expression.literal(skipped));
    String kept = "those after number " + skipped;
    String alias = "after_row_" + skipped;
    if (!limits && last - skipped == 1) {
      wanted = Expression.binary(number, Expression.Op.EQUAL, Expression.literal(last));
      kept = "number " + last;
      alias = "row_" + last;
    } else if (!limits && last < Long.MAX_VALUE) {
      wanted =
          Expression.binary(
              wanted,
              Expression.Op.AND,
              Expression.binary(number, Expression.Op.LESS_OR_EQUAL, Expression.literal(last)));
      kept += ", up to " + last;
      alias = "page";
    }
    script
        .comments()
        .explain(
            "Pig has no OFFSET, so number the rows"
                + (rows.isPositional() ? " in $0" : "")
                + " and keep "
                + kept
                + ".");
    rows = rank("numbered", rows, ImmutableList.of(), false, script);
    return rows.withAlias(
        script.assign(
            alias,
            rows.subject(),
            new Operator.Filter(Span.NOWHERE, Name.of(rows.alias()), wanted)));
  }

  /** Quotes a LIMIT or, if the query has not written one, says where it comes from. */
  private static void explainLimit(Sort sort, QueryTranslator translator) {
    PigScriptBuilder script = translator.script();
    NodeComment comment = translator.comment(sort);
    script.comments().add(comment.ofResults());
    if (!comment.results().isEmpty() || sort.offset != null || sort.fetch == null) {
      return;
    }
    if (script.dialect().has(Feature.FIRST_ROW_OF_SUBQUERY) && count(sort.fetch) == 1) {
      script.note(script.dialect() + " takes the first row of a subquery that is used as a value.");
    } else if (script.dialect().has(Feature.ROWNUM_AND_OUTER_MARKS)
        && translator.mentions("ROWNUM")) {
      script.note("The condition on ROWNUM keeps the first rows, as LIMIT does.");
    }
  }

  private static long count(RexNode count) {
    if (SqlCasts.constant(count) instanceof Number number) {
      return number.longValue();
    }
    throw RexTranslator.unsupported("a LIMIT or OFFSET that is not a constant").toException();
  }
}
