package dev.duroc.print;

import com.google.common.base.CharMatcher;
import dev.duroc.session.Table;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@link Format#CSV} and {@link Format#TSV}. */
enum DelimitedLayout {
  CSV(',', CharMatcher.anyOf(",\"\r\n")),
  TSV('\t', CharMatcher.anyOf("\t\r\n"));

  private final char delimiter;

  @SuppressWarnings("ImmutableEnumChecker") // A CharMatcher has no state.
  private final CharMatcher needsQuotes;

  DelimitedLayout(char delimiter, CharMatcher needsQuotes) {
    this.delimiter = delimiter;
    this.needsQuotes = needsQuotes;
  }

  void write(Table table, boolean header, Writer out) throws IOException {
    // The first row comes before the header, so that a query that fails at once prints nothing.
    Object[] row = table.next();
    if (header && table.origin() != Table.Origin.SCHEMALESS_DUMP) {
      writeLine(Cells.names(table), out);
    }
    for (; row != null; row = table.next()) {
      writeLine(Cells.spread(table, row), out);
    }
  }

  private void writeLine(List<@Nullable String> cells, Writer out) throws IOException {
    for (int i = 0; i < cells.size(); i++) {
      if (i > 0) {
        out.write(delimiter);
      }
      String cell = cells.get(i);
      if (cell != null) {
        boolean quoted = needsQuotes.matchesAnyOf(cell) || (this == CSV && cell.isEmpty());
        out.write(quoted ? '"' + cell.replace("\"", "\"\"") + '"' : cell);
      }
    }
    out.write('\n');
  }
}
