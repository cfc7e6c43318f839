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

/** A SELECT under construction, with its current row and the order of its rows. */
final class SelectContext {
  private final Select select = new Select();
  private final ExprBuilder sql;
  private final Map<List<Object>, BagAggregateTranslator.AggregateSource> aggregateSources =
      new HashMap<>();
  private TranslatedValue row = new TranslatedValue.Tuple(List.of());
  private RowOrder order = RowOrder.NONE;
  private GroupTranslator.@Nullable CurrentGroups groups;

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

  /** The groups of this SELECT's own GROUP BY, or null if it has none. */
  GroupTranslator.@Nullable CurrentGroups groups() {
    return groups;
  }

  void setGroups(GroupTranslator.CurrentGroups newGroups) {
    groups = newGroups;
  }

  /** The source of each bag's aggregates, for those not computed by this SELECT's GROUP BY. */
  Map<List<Object>, BagAggregateTranslator.AggregateSource> aggregateSources() {
    return aggregateSources;
  }

  /** Throws if this SELECT has a GROUP BY, after which no more tables can be joined to it. */
  void requireUngrouped() {
    if (groups != null) {
      throw new GroupTranslator.UngroupedSelectRequired();
    }
  }

  /** Ends the SELECT with a column for each field of its row. */
  SqlRelation close(String name, @Nullable Schema schema) {
    OutputColumns outputs = new OutputColumns(SqlTable.named(name, List.of(select)));
    return outputs.rows(outputs.addRequired(row, schema), order);
  }

  /** Ends the SELECT with only those of its row's columns that are later read. */
  SqlRelation closeWithOptionalColumns(String name, @Nullable Schema schema) {
    OutputColumns outputs = new OutputColumns(SqlTable.named(name, List.of(select)));
    return outputs.rows(outputs.addOptional(row, schema), order);
  }

  /** Ends the SELECT with {@code *}, for a row that is unchanged from its first table. */
  SqlRelation closeWithStar(String name) {
    OutputColumns outputs = new OutputColumns(SqlTable.named(name, List.of(select)).withStar());
    return outputs.rows(
        row.map(expr -> new TranslatedValue.Single(outputs.addOptional(expr))), order);
  }
}
