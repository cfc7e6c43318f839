package dev.duroc.translate.sql;

import dev.duroc.translate.sql.query.Lexicon;
import dev.duroc.translate.sql.query.Source;
import dev.duroc.translate.sql.query.Table;
import org.jspecify.annotations.Nullable;

/**
 * A relation as a table of SQL. Its row and its order hold only constants and that table's columns.
 *
 * @param alias what Pig calls it, if that is not the table's name
 */
record Rows(Table table, @Nullable String alias, Value row, Order order) {
  Source mention(boolean padded) {
    return new Source(table, alias, padded);
  }

  /** Starts a SELECT from the table. */
  Frame open(Lexicon lexicon) {
    Source source = mention(false);
    Frame frame = new Frame(lexicon);
    frame.select().read(source);
    frame.set(row.in(source), order.map(source::adopt));
    return frame;
  }
}
