package dev.duroc.print;

import com.google.common.collect.EvictingQueue;
import dev.duroc.session.result.CellText;
import dev.duroc.session.result.RowsResult;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.stream.IntStream;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/**
 * A table truncated to fit the screen: only its first and last rows, with the longest values
 * shortened.
 */
final class TruncatedTable {
  private static final int ROWS_AT_EACH_END = 20;
  private static final int MIN_COLUMN_WIDTH = 10;

  private final List<List<String>> lines = new ArrayList<>();
  private long count;
  private boolean valuesTruncated;

  private TruncatedTable() {}

  /**
   * Writes the table, and returns a summary line with the row count and whether anything was
   * omitted.
   */
  static String write(RowsResult table, boolean header, int screenWidth, Writer out)
      throws IOException {
    TruncatedTable preview = new TruncatedTable();
    if (header) {
      preview.lines.add(TableFormatter.displayCells(CellText.names(table)));
    }
    preview.read(table);
    preview.narrow(table, screenWidth);
    TableFormatter.write(table.columns(), preview.lines, header, out);
    return preview.summary();
  }

  private void read(RowsResult table) {
    Queue<@Nullable Object[]> last = EvictingQueue.create(ROWS_AT_EACH_END);
    for (Object[] row = table.next(); row != null; row = table.next()) {
      if (count++ < ROWS_AT_EACH_END) {
        lines.add(TableFormatter.displayCells(CellText.of(table, row)));
      } else {
        last.add(row);
      }
    }
    if (skipsRows()) {
      lines.add(new ArrayList<>(Collections.nCopies(table.columns().size(), "⋮")));
    }
    last.forEach(row -> lines.add(TableFormatter.displayCells(CellText.of(table, row))));
  }

  /** Finds the greatest column width at which the table fits, and truncates wider values. */
  private void narrow(RowsResult table, int screenWidth) {
    int[] widths = TableFormatter.widths(table.columns().size(), lines);
    int limit = screenWidth;
    while (limit > MIN_COLUMN_WIDTH && boxWidth(widths, limit) > screenWidth) {
      limit--;
    }
    if (boxWidth(widths, limit) > screenWidth) {
      // The lines will wrap anyway, so leave the values complete.
      return;
    }
    for (List<String> line : lines) {
      for (int i = 0; i < line.size(); i++) {
        AttributedString cell = new AttributedString(line.get(i));
        if (cell.columnLength() > limit) {
          line.set(i, cell.columnSubSequence(0, limit - 1) + "…");
          valuesTruncated = true;
        }
      }
    }
  }

  private static int boxWidth(int[] widths, int limit) {
    return IntStream.of(widths).map(width -> Math.min(width, limit) + "│  ".length()).sum() + 1;
  }

  private boolean skipsRows() {
    return count > 2 * ROWS_AT_EACH_END;
  }

  private String summary() {
    return String.format(Locale.ROOT, count == 1 ? "%d row" : "%,d rows", count)
        + (skipsRows() ? ", " + 2 * ROWS_AT_EACH_END + " shown" : "")
        + (skipsRows() || valuesTruncated ? " (`!fit off` shows everything)" : "");
  }
}
