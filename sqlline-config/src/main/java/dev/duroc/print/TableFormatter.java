package dev.duroc.print;

import static java.util.stream.Collectors.joining;

import dev.duroc.session.result.CellText;
import dev.duroc.session.result.ResultColumn;
import dev.duroc.session.result.RowsResult;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jline.utils.WCWidth;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows as {@link OutputFormat#TABLE}. Rows stream: the first ones determine the column
 * widths, and nothing is ever truncated.
 */
final class TableFormatter {
  private static final int ROWS_MEASURED = 1000;

  private final List<ResultColumn> columns;
  private final int[] widths;
  private final Writer out;

  private TableFormatter(List<ResultColumn> columns, List<List<String>> measured, Writer out) {
    this.columns = columns;
    this.out = out;
    widths = widths(columns.size(), measured);
  }

  static int[] widths(int columns, List<List<String>> lines) {
    int[] widths = new int[columns];
    for (List<String> line : lines) {
      Arrays.setAll(widths, i -> Math.max(widths[i], width(line.get(i))));
    }
    return widths;
  }

  /** Writes cells that have already been prepared by {@link #displayCells}. */
  static void write(
      List<ResultColumn> columns, List<List<String>> lines, boolean header, Writer out)
      throws IOException {
    TableFormatter box = new TableFormatter(columns, lines, out);
    box.writeTop(lines, header);
    box.writeRule("└", "┴", "┘");
  }

  static void write(RowsResult table, boolean header, Writer out) throws IOException {
    if (table.parts().isEmpty()) {
      writeBox(table, header, out);
    }
    for (RowsResult.Part part : table.parts()) {
      for (String line : part.caption().lines().toList()) {
        out.write(ControlCharacters.escaped(line.replace('\t', ' ')) + "\n");
      }
      writeBox(part.rows(), header, out);
    }
  }

  private static void writeBox(RowsResult table, boolean header, Writer out) throws IOException {
    List<List<String>> first = new ArrayList<>();
    if (header) {
      first.add(displayCells(CellText.names(table)));
    }
    Object[] row = table.next();
    for (; row != null && first.size() < ROWS_MEASURED; row = table.next()) {
      first.add(displayCells(CellText.of(table, row)));
    }
    TableFormatter box = new TableFormatter(table.columns(), first, out);
    box.writeTop(first, header);
    for (; row != null; row = table.next()) {
      box.writeRow(displayCells(CellText.of(table, row)));
    }
    box.writeRule("└", "┴", "┘");
  }

  private void writeTop(List<List<String>> lines, boolean header) throws IOException {
    writeRule("┌", "┬", "┐");
    for (int i = 0; i < lines.size(); i++) {
      if (header && i == 1) {
        writeRule("├", "┼", "┤");
      }
      writeRow(lines.get(i));
    }
  }

  private void writeRule(String left, String middle, String right) throws IOException {
    out.write(
        IntStream.of(widths)
            .mapToObj(width -> "─".repeat(width + 2))
            .collect(joining(middle, left, right + "\n")));
  }

  private void writeRow(List<String> cells) throws IOException {
    for (int i = 0; i < cells.size(); i++) {
      String cell = cells.get(i);
      String padding = " ".repeat(Math.max(0, widths[i] - width(cell)));
      boolean numeric = SqlTypeUtil.isNumeric(columns.get(i).type());
      out.write("│ " + (numeric ? padding + cell : cell + padding) + " ");
    }
    out.write("│\n");
  }

  static List<String> displayCells(List<@Nullable String> cells) {
    List<String> shown = new ArrayList<>(cells.size());
    cells.forEach(cell -> shown.add(cell == null ? "NULL" : ControlCharacters.escaped(cell)));
    return shown;
  }

  private static int width(String text) {
    return text.codePoints().map(c -> Math.max(0, WCWidth.wcwidth(c))).sum();
  }
}
