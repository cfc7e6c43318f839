package dev.duroc.translate.sql;

import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Span;
import dev.duroc.translate.sql.query.DialectSyntax;
import dev.duroc.translate.sql.query.Select;
import dev.duroc.translate.sql.query.SqlTable;
import dev.duroc.translate.sql.scalar.ExprBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A SELECT that is being built, with the row that it has so far and the order of its rows. */
final class SelectContext {
  private final Select select = new Select();
  private final ExprBuilder sql;
  private final Map<List<Object>, BagAggregateTranslator.Totals> totals = new HashMap<>();
  private TranslatedValue row = new TranslatedValue.Tuple(List.of());
  private RowOrder order = RowOrder.NONE;
  private GroupTranslator.@Nullable AtHand groups;

  SelectContext(DialectSyntax syntax) {
    sql = new ExprBuilder(syntax, select, Span.NOWHERE);
  }

  Select select() {
    return select;
  }

  ExprBuilder sql() {
    return sql;
  }

  TranslatedValue row() {
    return row;
  }

  RowOrder order() {
    return order;
  }

  void set(TranslatedValue newRow, RowOrder newOrder) {
    row = newRow;
    order = newOrder;
  }

  /** The groups that this SELECT's own GROUP BY makes, if it has one. */
  GroupTranslator.@Nullable AtHand groups() {
    return groups;
  }

  void group(GroupTranslator.AtHand made) {
    groups = made;
  }

  /** Where the aggregates of each bag come from, if not from a GROUP BY here. */
  Map<List<Object>, BagAggregateTranslator.Totals> totals() {
    return totals;
  }

  /** A SELECT that groups can read no table after that. */
  void requireUngrouped() {
    if (groups != null) {
      throw new GroupTranslator.OutOfHand();
    }
  }

  /** Ends the SELECT with a column for each field of its row. */
  SqlRelation close(String name, @Nullable Schema schema) {
    OutputColumns export = new OutputColumns(SqlTable.named(name, List.of(select)));
    return export.rows(export.shown(row, schema), order);
  }

  /** Ends the SELECT with those of its row's columns that turn out to be read. */
  SqlRelation offer(String name, @Nullable Schema schema) {
    OutputColumns export = new OutputColumns(SqlTable.named(name, List.of(select)));
    return export.rows(export.offered(row, schema), order);
  }

  /** Ends the SELECT with a star, for a row that is as its first table has it. */
  SqlRelation passOn(String name) {
    OutputColumns export = new OutputColumns(SqlTable.named(name, List.of(select)).withStar());
    return export.rows(row.map(expr -> new TranslatedValue.Single(export.offered(expr))), order);
  }
}
