package dev.duroc.algebra;

import dev.duroc.diagnostic.Diagnostic;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What sniffing found in a table's files, other than their columns.
 *
 * @param rowRanges the row range of each file that is not {@link RowRange#PLAIN}, keyed by path
 * @param provisional whether only the first rows were sampled, so that a later row that does not
 *     fit may indicate a wrong inference rather than a bad file
 * @param checks the checks that the scan must still make
 */
public record SniffResult(
    Map<String, RowRange> rowRanges,
    boolean provisional,
    List<Note> notes,
    Set<Check> checks,
    OptionSyntax options)
    implements Serializable {
  public static final SniffResult NONE =
      new SniffResult(Map.of(), false, List.of(), Set.of(), OptionSyntax.ALL_TABLES);

  public SniffResult withProvisional(boolean sampled) {
    return new SniffResult(rowRanges, sampled, notes, checks, options);
  }

  /**
   * A kind of stray content that may occur among the rows, and that no option has accounted for.
   */
  public enum Check {
    COMMENTS,
    STRAY_QUOTES,
    FOOTER,
    /** Subtotals and comments that have the fields of a row, past the rows that were sampled. */
    SUSPECT_ROWS
  }

  /**
   * A warning for the queries that read the table.
   *
   * @param position the field that the warning concerns, so that only queries that read the field
   *     are warned
   */
  public record Note(int position, Diagnostic warning) implements Serializable {
    public static final int WHOLE_TABLE = -1;
  }
}
