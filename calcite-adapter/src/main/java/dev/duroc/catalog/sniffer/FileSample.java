package dev.duroc.catalog.sniffer;

import java.util.List;

/**
 * A summary of the start of a table's files, for code that must read them by other means.
 *
 * @param examples some of the fields at each position
 * @param blankLines whether blank lines were seen, which are not rows
 * @param blankRows whether lines of only delimiters were seen
 * @param comments whether comment lines were seen among the rows
 */
public record FileSample(
    List<List<String>> examples, boolean blankLines, boolean blankRows, boolean comments) {
  public static final FileSample NONE = new FileSample(List.of(), false, false, false);

  public List<String> examples(int position) {
    return position < examples.size() ? examples.get(position) : List.of();
  }
}
