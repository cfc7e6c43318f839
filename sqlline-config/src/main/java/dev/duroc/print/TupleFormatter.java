package dev.duroc.print;

import static java.util.Objects.requireNonNullElse;

import dev.duroc.session.result.CellText;
import dev.duroc.session.result.RowsResult;
import dev.duroc.value.PigValueFormatter;
import dev.duroc.value.Tuple;
import java.io.IOException;
import java.io.Writer;

/** Writes rows as {@link OutputFormat#PIG}. */
final class TupleFormatter {
  private TupleFormatter() {}

  static void write(RowsResult table, Writer out) throws IOException {
    for (Object[] row = table.next(); row != null; row = table.next()) {
      Object tuple =
          switch (table.origin()) {
            case DUMP -> new Tuple(row);
            case SCHEMALESS_DUMP -> requireNonNullElse(row[0], Tuple.of());
            case QUERY -> new Tuple(CellText.of(table, row).toArray());
          };
      out.write(PigValueFormatter.of(tuple));
      out.write('\n');
    }
  }
}
