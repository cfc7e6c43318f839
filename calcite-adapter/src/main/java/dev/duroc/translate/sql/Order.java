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
record Order(List<Key> keys, boolean stated, List<String> quotes) {
  static final Order NONE = new Order(List.of(), false, List.of());

  record Key(Expr value, boolean descending) {}

  static Order ascending(List<Expr> values, boolean stated) {
    return new Order(
        values.stream().map(value -> new Key(value, false)).toList(), stated, List.of());
  }

  Order map(UnaryOperator<Expr> change) {
    return new Order(
        keys.stream().map(key -> new Key(change.apply(key.value()), key.descending())).toList(),
        stated,
        quotes);
  }

  /** This order, with ties settled by another. */
  Order then(Order other) {
    Map<Expr, Key> first = new LinkedHashMap<>();
    Iterables.concat(keys, other.keys).forEach(key -> first.putIfAbsent(key.value(), key));
    return new Order(
        List.copyOf(first.values()),
        stated || other.stated,
        Stream.concat(quotes.stream(), other.quotes.stream()).toList());
  }

  /** The keys as an ORDER BY of a frame has them. */
  List<Expr> in(Frame frame) {
    frame.select().quotes().addAll(quotes);
    return keys.stream()
        .filter(key -> !(key.value() instanceof Expr.Literal))
        .map(key -> frame.sql().sortKey(key.value(), key.descending()))
        .toList();
  }
}
