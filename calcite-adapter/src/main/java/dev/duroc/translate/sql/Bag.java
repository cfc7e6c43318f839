package dev.duroc.translate.sql;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.translate.sql.query.Expr;
import dev.duroc.translate.sql.query.Select;
import dev.duroc.translate.sql.query.Source;
import dev.duroc.translate.sql.query.Table;
import dev.duroc.translate.sql.scalar.Phrasing;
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
record Bag(
    String name,
    Reach reach,
    Frame frame,
    List<Expr> keys,
    List<Expr> link,
    List<Expr> conditions,
    Value tuple,
    Order order,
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

  static Bag lateral(String name, Frame frame, Value tuple) {
    return new Bag(
        name,
        Reach.LATERAL,
        frame,
        List.of(),
        List.of(),
        List.of(),
        tuple,
        Order.NONE,
        false,
        null);
  }

  Bag with(Value newTuple) {
    return new Bag(name, reach, frame, keys, link, conditions, newTuple, order, distinct, isNull);
  }

  Bag where(Expr condition) {
    List<Expr> all = ImmutableList.<Expr>builder().addAll(conditions).add(condition).build();
    return new Bag(name, reach, frame, keys, link, all, tuple, order, distinct, isNull);
  }

  Bag sorted(Order newOrder) {
    return new Bag(name, reach, frame, keys, link, conditions, tuple, newOrder, distinct, isNull);
  }

  Bag withoutRepeats() {
    return new Bag(name, reach, frame, keys, link, conditions, tuple, Order.NONE, true, isNull);
  }

  Bag nullIf(@Nullable Expr condition) {
    return new Bag(name, reach, frame, keys, link, conditions, tuple, order, distinct, condition);
  }

  /** The same tuples, with no repeats left to remove. */
  Bag settled() {
    return distinct ? closed("distinct_" + name, null) : this;
  }

  /** The same tuples, with its conditions moved into the WHERE of its SELECT. */
  Bag filtered() {
    frame.select().where().addAll(conditions);
    return new Bag(name, reach, frame, keys, link, List.of(), tuple, order, distinct, isNull);
  }

  /** The first tuples. The count is an expression that holds no column. */
  Bag first(Expr count) {
    frame.requireUngrouped();
    Bag ranked = closed("ranked_" + name, frame.sql().rowNumber(keys, order.in(frame)));
    return ranked.where(Expr.test("$0 <= $1", ranked.order.keys().get(0).value(), count));
  }

  /**
   * The same tuples, read from a table of their own.
   *
   * @param place the number of each tuple, which then is the one key of their order
   */
  Bag closed(String table, @Nullable Expr place) {
    frame.requireUngrouped();
    Select select = frame.select();
    select.where().addAll(conditions);
    Export export =
        new Export(
            reach == Reach.LATERAL
                ? Table.lateral(table, select)
                : Table.named(table, List.of(select)));
    if (distinct) {
      select.distinct();
      export.shown(new Value.Tuple(Lists.transform(keys, Value.Single::new)), null);
    }
    List<Expr> newKeys = keys.stream().map(export::offered).toList();
    Value row = distinct ? export.shown(tuple, null) : export.offered(tuple, null);
    Order newOrder =
        place == null
            ? order.map(export::offered)
            : Order.ascending(List.of(export.offered("place", place)), order.stated());
    Frame reader = new Rows(export.table(), null, row, newOrder).open(frame.sql().lexicon());
    Source source = reader.select().from().get(0).source();
    return new Bag(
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
  List<Expr> belonging(Phrasing sql) {
    return IntStream.range(0, keys.size())
        .mapToObj(i -> sql.same(keys.get(i), link.get(i)))
        .toList();
  }
}
