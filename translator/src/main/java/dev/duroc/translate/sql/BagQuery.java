package dev.duroc.translate.sql;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.translate.sql.query.Expr;
import dev.duroc.translate.sql.query.FromItem;
import dev.duroc.translate.sql.query.Select;
import dev.duroc.translate.sql.query.SqlTable;
import dev.duroc.translate.sql.scalar.ExprBuilder;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The tuples of a bag, as the rows of a SELECT that meet some conditions.
 *
 * @param keys for a linked bag, what its rows have that equals the {@code link} of their owner's
 * @param distinct whether its repeats are yet to be removed
 * @param isNull when there is no bag at all, if that can be
 */
record BagQuery(
    String name,
    Reach reach,
    SelectContext context,
    List<Expr> keys,
    List<Expr> link,
    List<Expr> conditions,
    TranslatedValue tuple,
    RowOrder order,
    boolean distinct,
    @Nullable Expr isNull) {

  /** How a bag's rows are found from the row that owns it. */
  enum Reach {
    /** They are the rows that the owner's own SELECT groups. */
    AT_HAND,
    /** By a join. */
    LINKED,
    /** They are made of the owner's columns. */
    LATERAL
  }

  static BagQuery lateral(String name, SelectContext context, TranslatedValue tuple) {
    return new BagQuery(
        name,
        Reach.LATERAL,
        context,
        List.of(),
        List.of(),
        List.of(),
        tuple,
        RowOrder.NONE,
        false,
        null);
  }

  BagQuery with(TranslatedValue newTuple) {
    return new BagQuery(
        name, reach, context, keys, link, conditions, newTuple, order, distinct, isNull);
  }

  BagQuery where(Expr condition) {
    List<Expr> all = ImmutableList.<Expr>builder().addAll(conditions).add(condition).build();
    return new BagQuery(name, reach, context, keys, link, all, tuple, order, distinct, isNull);
  }

  BagQuery sorted(RowOrder newOrder) {
    return new BagQuery(
        name, reach, context, keys, link, conditions, tuple, newOrder, distinct, isNull);
  }

  BagQuery withoutRepeats() {
    return new BagQuery(
        name, reach, context, keys, link, conditions, tuple, RowOrder.NONE, true, isNull);
  }

  BagQuery nullIf(@Nullable Expr condition) {
    return new BagQuery(
        name, reach, context, keys, link, conditions, tuple, order, distinct, condition);
  }

  /** The same tuples, with no repeats left to remove. */
  BagQuery settled() {
    return distinct ? closed("distinct_" + name, null) : this;
  }

  /** The same tuples, with its conditions moved into the WHERE of its SELECT. */
  BagQuery filtered() {
    context.select().where().addAll(conditions);
    return new BagQuery(
        name, reach, context, keys, link, List.of(), tuple, order, distinct, isNull);
  }

  /** The first tuples. The count is an expression that holds no column. */
  BagQuery first(Expr count) {
    context.requireUngrouped();
    BagQuery ranked = closed("ranked_" + name, context.sql().rowNumber(keys, order.in(context)));
    return ranked.where(Expr.test("$0 <= $1", ranked.order.keys().get(0).value(), count));
  }

  /**
   * The same tuples, read from a table of their own.
   *
   * @param place the number of each tuple, which then is the one key of their order
   */
  BagQuery closed(String table, @Nullable Expr place) {
    context.requireUngrouped();
    Select select = context.select();
    select.where().addAll(conditions);
    OutputColumns export =
        new OutputColumns(
            reach == Reach.LATERAL
                ? SqlTable.lateral(table, select)
                : SqlTable.named(table, List.of(select)));
    if (distinct) {
      select.distinct();
      export.shown(
          new TranslatedValue.Tuple(Lists.transform(keys, TranslatedValue.Single::new)), null);
    }
    List<Expr> newKeys = keys.stream().map(export::offered).toList();
    TranslatedValue row = distinct ? export.shown(tuple, null) : export.offered(tuple, null);
    RowOrder newOrder =
        place == null
            ? order.map(export::offered)
            : RowOrder.ascending(List.of(export.offered("place", place)), order.stated());
    SelectContext reader =
        new SqlRelation(export.table(), null, row, newOrder).open(context.sql().syntax());
    FromItem source = reader.select().from().get(0).source();
    return new BagQuery(
        name,
        reach,
        reader,
        newKeys.stream().map(source::adopt).toList(),
        link,
        List.of(),
        reader.row(),
        reader.order(),
        false,
        isNull);
  }

  /** The conditions on which a row of a linked bag belongs to its owner. */
  List<Expr> belonging(ExprBuilder sql) {
    return IntStream.range(0, keys.size())
        .mapToObj(i -> sql.same(keys.get(i), link.get(i)))
        .toList();
  }
}
