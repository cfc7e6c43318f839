package dev.duroc.algebra;

import dev.duroc.diagnostic.Diagnostic;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a look at a table's files found, beside their columns.
 *
 * @param framings each file that is not {@link RowRange#PLAIN}, by its path
 * @param provisional whether only the first rows were looked at, so that a later one that does not
 *     fit may show a wrong guess and not a wrong file
 * @param checks what the scan must still look for
 */
public record SniffResult(
    Map<String, RowRange> framings,
    boolean provisional,
    List<Note> notes,
    Set<Check> checks,
    OptionSyntax options)
    implements Serializable {
  public static final SniffResult NONE =
      new SniffResult(Map.of(), false, List.of(), Set.of(), OptionSyntax.ALL_TABLES);

  /** Something that a person may have left among the rows, and that no option has settled. */
  public enum Check {
    COMMENTS,
    STRAY_QUOTES,
    FOOTER
  }

  /**
   * Something that a query is warned of.
   *
   * @param position the field that it concerns, so that only its readers are told
   */
  public record Note(int position, Diagnostic warning) implements Serializable {
    public static final int WHOLE_TABLE = -1;
  }
}
