package dev.duroc.translate.sql;

import dev.duroc.translate.sql.query.DialectSyntax;
import dev.duroc.translate.sql.query.FromItem;
import dev.duroc.translate.sql.query.SqlTable;
import org.jspecify.annotations.Nullable;

/**
 * A relation as a table of SQL. Its row and its order hold only constants and that table's columns.
 *
 * @param alias what Pig calls it, if that is not the table's name
 */
record SqlRelation(SqlTable table, @Nullable String alias, TranslatedValue row, RowOrder order) {
  FromItem mention(boolean padded) {
    return new FromItem(table, alias, padded);
  }

  /** Starts a SELECT from the table. */
  SelectContext open(DialectSyntax syntax) {
    FromItem source = mention(false);
    SelectContext context = new SelectContext(syntax);
    context.select().read(source);
    context.set(row.in(source), order.map(source::adopt));
    return context;
  }
}
