package dev.duroc.translate.pig;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.duroc.algebra.FileFormat;
import dev.duroc.catalog.DataDirectory;
import dev.duroc.catalog.Table;
import dev.duroc.latin.syntax.Expression;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * A table that PigStorage can read: no line of its files has a quote, and a FILTER can tell the
 * header from the rows.
 *
 * @param header the column whose value marks the header, if there is a header
 */
record PlainFile(@Nullable HeaderCell header) {
  /**
   * A column that tells the header from the rows.
   *
   * @param counts whether every row has digits there; otherwise it has other text than the header
   */
  record HeaderCell(int position, String text, boolean counts) {
    private static final CharMatcher DIGITS = CharMatcher.inRange('0', '9');

    /** The condition that holds for every line but the header. */
    Expression isRow(String field) {
      return Expression.binary(
          Expression.reference(field),
          counts ? Expression.Op.GREATER_OR_EQUAL : Expression.Op.NOT_EQUAL,
          Expression.literal(counts ? (Object) 0 : text));
    }

    String explanation(String field) {
      return counts
          ? "PigStorage reads the header as a row. Drop it: it has no number in " + field + "."
          : "PigStorage reads the header as a row, so drop it.";
    }

    private boolean isRow(List<String> line) {
      String value = field(line, position);
      return !value.isEmpty() && (counts ? DIGITS.matchesAllOf(value) : !value.equals(text));
    }
  }

  /** Reads the whole of a table's files, and returns empty if they are not plain. */
  static Optional<PlainFile> of(Table table, GivenData data) {
    if (!(table.format() instanceof FileFormat.Table format)
        || data.sizeOf(table.path()) > GuardSelector.MAX_BYTES) {
      return Optional.empty();
    }
    Splitter fields = Splitter.on(format.dialect().delimiter());
    List<HeaderCell> candidates = null;
    for (DataDirectory.Entry file : data.filesOf(table.path())) {
      try (BufferedReader lines =
          new BufferedReader(new InputStreamReader(data.directory().open(file.name()), UTF_8))) {
        boolean first = true;
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
          if (line.indexOf('"') >= 0) {
            return Optional.empty();
          } else if (!format.header() || (line.isEmpty() && format.width() > 1)) {
            continue;
          }
          List<String> row = fields.splitToList(first ? line.replace("\uFEFF", "") : line);
          candidates = candidates == null ? cellsOf(table, row) : candidates;
          boolean isHeader = first;
          candidates.removeIf(cell -> cell.isRow(row) == isHeader);
          first = false;
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    if (!format.header()) {
      return Optional.of(new PlainFile(null));
    }
    return Optional.ofNullable(candidates).stream()
        .flatMap(List::stream)
        .findFirst()
        .map(PlainFile::new);
  }

  /** The columns of strings, and then those of integers. */
  private static List<HeaderCell> cellsOf(Table table, List<String> header) {
    List<HeaderCell> cells = new ArrayList<>();
    for (Table.Column column : table.columns()) {
      boolean counts = SqlTypeName.EXACT_TYPES.contains(column.type().name());
      if (counts || SqlTypeName.CHAR_TYPES.contains(column.type().name())) {
        cells.add(new HeaderCell(column.position(), field(header, column.position()), counts));
      }
    }
    cells.sort(Comparator.comparing(HeaderCell::counts));
    return cells;
  }

  private static String field(List<String> line, int position) {
    return position < line.size() ? line.get(position) : "";
  }
}
