package dev.duroc.catalog.sniffer;

import java.util.List;

/**
 * How a delimited file starts.
 *
 * @param top which row of the opening is the table's first
 * @param header whether that row holds names
 */
public record CsvLayout(CsvSample sample, int top, boolean header) {
  public SampledRow first() {
    return sample.rows().get(top);
  }

  /** The names in the header, if there is one, less the empty ones at its end. */
  public List<String> names() {
    return header ? first().cells().subList(0, first().filled()) : List.of();
  }

  /** How many fields a row has. */
  public int width() {
    if (sample.rows().isEmpty()) {
      return 0;
    } else if (sample.dialect().nullPadding() && !header) {
      return sample.uncommented().stream().mapToInt(SampledRow::size).max().orElseThrow();
    }
    return Math.max(sample.usualWidth(), first().size());
  }

  /** Whether the last field is always blank, as it is where a delimiter ends each line. */
  public boolean endsBlank() {
    int last = width() - 1;
    return last > 0 && sample.rows().stream().skip(top).allMatch(row -> row.cell(last).isEmpty());
  }
}
