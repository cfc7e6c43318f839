package dev.duroc.catalog.survey;

import java.util.List;

/**
 * How a table's files start, for whoever must read them by other means.
 *
 * @param examples some of the fields at each position
 * @param blankLines whether blank lines were seen, which are not rows
 * @param blankRows whether lines of only delimiters were seen
 * @param comments whether comment lines were seen among the rows
 */
public record Preview(
    List<List<String>> examples, boolean blankLines, boolean blankRows, boolean comments) {
  public static final Preview NONE = new Preview(List.of(), false, false, false);

  public List<String> examples(int position) {
    return position < examples.size() ? examples.get(position) : List.of();
  }
}
