package dev.duroc.translate.sql;

import com.google.common.collect.Iterables;
import dev.duroc.translate.sql.query.Expr;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The order that Pig's rows are in. A table of SQL has none, so the keys are handed on to where the
 * order shows.
 *
 * @param stated whether the script asked for it, and it is not just how a GROUP leaves its rows
 * @param quotes the statement that asked for it, until a comment has quoted that
 */
record RowOrder(List<Key> keys, boolean stated, List<String> quotes) {
  static final RowOrder NONE = new RowOrder(List.of(), false, List.of());

  record Key(Expr value, boolean descending) {}

  static RowOrder ascending(List<Expr> values, boolean stated) {
    return new RowOrder(
        values.stream().map(value -> new Key(value, false)).toList(), stated, List.of());
  }

  RowOrder map(UnaryOperator<Expr> change) {
    return new RowOrder(
        keys.stream().map(key -> new Key(change.apply(key.value()), key.descending())).toList(),
        stated,
        quotes);
  }

  /** This order, with ties settled by another. */
  RowOrder then(RowOrder other) {
    Map<Expr, Key> first = new LinkedHashMap<>();
    Iterables.concat(keys, other.keys).forEach(key -> first.putIfAbsent(key.value(), key));
    return new RowOrder(
        List.copyOf(first.values()),
        stated || other.stated,
        Stream.concat(quotes.stream(), other.quotes.stream()).toList());
  }

  /** The keys as an ORDER BY of a frame has them. */
  List<Expr> in(SelectContext context) {
    context.select().quotes().addAll(quotes);
    return keys.stream()
        .filter(key -> !(key.value() instanceof Expr.Literal))
        .map(key -> context.sql().sortKey(key.value(), key.descending()))
        .toList();
  }
}
