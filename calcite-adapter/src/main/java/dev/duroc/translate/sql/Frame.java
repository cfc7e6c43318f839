package dev.duroc.translate.sql;

import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Span;
import dev.duroc.translate.sql.query.Lexicon;
import dev.duroc.translate.sql.query.Select;
import dev.duroc.translate.sql.query.Table;
import dev.duroc.translate.sql.scalar.Phrasing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A SELECT that is being built, with the row that it has so far and the order of its rows. */
final class Frame {
  private final Select select = new Select();
  private final Phrasing sql;
  private final Map<List<Object>, Folds.Totals> totals = new HashMap<>();
  private Value row = new Value.Tuple(List.of());
  private Order order = Order.NONE;
  private Grouping.@Nullable AtHand groups;

  Frame(Lexicon lexicon) {
    sql = new Phrasing(lexicon, select, Span.NOWHERE);
  }

  Select select() {
    return select;
  }

  Phrasing sql() {
    return sql;
  }

  Value row() {
    return row;
  }

  Order order() {
    return order;
  }

  void set(Value newRow, Order newOrder) {
    row = newRow;
    order = newOrder;
  }

  /** The groups that this SELECT's own GROUP BY makes, if it has one. */
  Grouping.@Nullable AtHand groups() {
    return groups;
  }

  void group(Grouping.AtHand made) {
    groups = made;
  }

  /** Where the aggregates of each bag come from, if not from a GROUP BY here. */
  Map<List<Object>, Folds.Totals> totals() {
    return totals;
  }

  /** A SELECT that groups can read no table after that. */
  void requireUngrouped() {
    if (groups != null) {
      throw new Grouping.OutOfHand();
    }
  }

  /** Ends the SELECT with a column for each field of its row. */
  Rows close(String name, @Nullable Schema schema) {
    Export export = new Export(Table.named(name, List.of(select)));
    return export.rows(export.shown(row, schema), order);
  }

  /** Ends the SELECT with those of its row's columns that turn out to be read. */
  Rows offer(String name, @Nullable Schema schema) {
    Export export = new Export(Table.named(name, List.of(select)));
    return export.rows(export.offered(row, schema), order);
  }

  /** Ends the SELECT with a star, for a row that is as its first table has it. */
  Rows passOn(String name) {
    Export export = new Export(Table.named(name, List.of(select)).withStar());
    return export.rows(row.map(expr -> new Value.Single(export.offered(expr))), order);
  }
}
