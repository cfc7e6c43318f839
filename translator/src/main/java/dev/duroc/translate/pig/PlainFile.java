package dev.duroc.translate.pig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toCollection;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.duroc.algebra.FileFormat;
import dev.duroc.catalog.DataDirectory;
import dev.duroc.catalog.Table;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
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
  /** A string column in which no row is empty or has the header's text. */
  record HeaderCell(int position, String text) {}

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
          candidates = candidates == null ? stringCells(table, row) : candidates;
          boolean isHeader = first;
          candidates.removeIf(
              cell -> {
                String value = Iterables.get(row, cell.position(), "");
                return value.isEmpty() || value.equals(cell.text()) != isHeader;
              });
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

  private static List<HeaderCell> stringCells(Table table, List<String> header) {
    return table.columns().stream()
        .filter(column -> SqlTypeName.CHAR_TYPES.contains(column.type().name()))
        .map(
            column ->
                new HeaderCell(column.position(), Iterables.get(header, column.position(), "")))
        .collect(toCollection(ArrayList::new));
  }
}
