package dev.duroc.catalog.sniffer;

import java.util.List;

/**
 * Where the table starts in a delimited file, and whether it has a header.
 *
 * @param tableStart the index in the sample of the table's first row
 * @param header whether that row holds the column names
 */
public record CsvLayout(CsvSample sample, int tableStart, boolean header) {
  public SampledRow first() {
    return sample.rows().get(tableStart);
  }

  /** The names in the header, if there is one, without trailing empty names. */
  public List<String> names() {
    return header ? first().cells().subList(0, first().filledWidth()) : List.of();
  }

  /** The number of fields in a row. */
  public int width() {
    if (sample.rows().isEmpty()) {
      return 0;
    } else if (sample.dialect().nullPadding() && !header) {
      return sample.uncommented().stream().mapToInt(SampledRow::size).max().orElseThrow();
    }
    return Math.max(sample.usualWidth(), first().size());
  }

  /** Whether the last field is always blank, as it is when each line ends with a delimiter. */
  public boolean endsBlank() {
    int last = width() - 1;
    return last > 0
        && sample.rows().stream().skip(tableStart).allMatch(row -> row.cell(last).isEmpty());
  }
}
