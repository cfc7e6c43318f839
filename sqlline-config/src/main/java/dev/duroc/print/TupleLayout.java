package dev.duroc.print;

import static java.util.Objects.requireNonNullElse;

import dev.duroc.session.result.Table;
import dev.duroc.value.Tuple;
import dev.duroc.value.ValueText;
import java.io.IOException;
import java.io.Writer;

/** {@link Format#PIG}. */
final class TupleLayout {
  private TupleLayout() {}

  static void write(Table table, Writer out) throws IOException {
    for (Object[] row = table.next(); row != null; row = table.next()) {
      Object tuple =
          switch (table.origin()) {
            case DUMP -> new Tuple(row);
            case SCHEMALESS_DUMP -> requireNonNullElse(row[0], Tuple.of());
            case QUERY -> new Tuple(Cells.of(table, row).toArray());
          };
      out.write(ValueText.of(tuple));
      out.write('\n');
    }
  }
}
