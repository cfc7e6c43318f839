package dev.duroc.catalog.survey;

import java.util.List;

/**
 * How a delimited file starts.
 *
 * @param top which row of the opening is the table's first
 * @param header whether that row holds names
 */
public record Layout(Opening opening, int top, boolean header) {
  public Row first() {
    return opening.rows().get(top);
  }

  /** The names in the header, if there is one, less the empty ones at its end. */
  public List<String> names() {
    return header ? first().cells().subList(0, first().filled()) : List.of();
  }

  /** How many fields a row has. */
  public int width() {
    if (opening.rows().isEmpty()) {
      return 0;
    } else if (opening.dialect().nullPadding() && !header) {
      return opening.uncommented().stream().mapToInt(Row::size).max().orElseThrow();
    }
    return Math.max(opening.usualWidth(), first().size());
  }

  /** Whether the last field is always blank, as it is where a delimiter ends each line. */
  public boolean endsBlank() {
    int last = width() - 1;
    return last > 0 && opening.rows().stream().skip(top).allMatch(row -> row.cell(last).isEmpty());
  }
}
