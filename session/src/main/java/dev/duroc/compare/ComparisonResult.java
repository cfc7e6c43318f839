package dev.duroc.compare;

import dev.duroc.diagnostic.Diagnostic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a comparison found.
 *
 * @param databases how many it ran on, the given data among them
 * @param remark the likely cause of a difference, or what limited a search that found none; or
 *     empty
 * @param tables the fewest rows that show a difference; none if it took the given data to show it
 * @param results the expected rows and the answer's, if they differ
 * @param failure why the answer gave no rows, if it failed
 */
public record ComparisonResult(
    int databases,
    String remark,
    List<Grid> tables,
    List<Grid> results,
    @Nullable Diagnostic failure) {
  /** Rows of text under a name. */
  public record Grid(String name, List<String> columns, List<List<@Nullable String>> rows) {}

  public boolean differs() {
    return !results.isEmpty();
  }

  /** How many rows the counterexample has. */
  public int size() {
    return tables.stream().mapToInt(table -> table.rows().size()).sum();
  }
}
