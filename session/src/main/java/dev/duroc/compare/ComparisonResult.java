package dev.duroc.compare;

import dev.duroc.diagnostic.Diagnostic;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of comparing two plans.
 *
 * @param databases how many databases the plans ran on, including the given data
 * @param remark the likely cause of a difference, or what limited a search that found none; may be
 *     empty
 * @param tables the minimal counterexample; empty if only the given data showed the difference
 * @param results the expected rows and the answer's rows, if they differ
 * @param failure the answer's error, if it failed
 */
public record ComparisonResult(
    int databases,
    String remark,
    List<Grid> tables,
    List<Grid> results,
    @Nullable Diagnostic failure) {
  /** A named table of strings, for display. */
  public record Grid(String name, List<String> columns, List<List<@Nullable String>> rows) {}

  public boolean differs() {
    return !results.isEmpty();
  }

  /** The number of rows in the counterexample. */
  public int size() {
    return tables.stream().mapToInt(table -> table.rows().size()).sum();
  }
}
