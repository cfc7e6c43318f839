package dev.duroc.translate.sql;

import dev.duroc.translate.sql.query.DialectSyntax;
import dev.duroc.translate.sql.query.FromItem;
import dev.duroc.translate.sql.query.SqlTable;
import org.jspecify.annotations.Nullable;

/**
 * A Pig relation as a SQL table. Its row and its order contain only constants and that table's
 * columns.
 *
 * @param alias the relation's alias in Pig, if that differs from the table's name
 */
record SqlRelation(SqlTable table, @Nullable String alias, TranslatedValue row, RowOrder order) {
  FromItem fromItem(boolean padded) {
    return new FromItem(table, alias, padded);
  }

  /** Starts a SELECT from the table. */
  SelectContext open(DialectSyntax syntax) {
    FromItem source = fromItem(false);
    SelectContext context = new SelectContext(syntax);
    context.select().read(source);
    context.set(row.in(source), order.map(source::rebind));
    return context;
  }
}
