package dev.duroc.session.run;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.FileScans;
import dev.duroc.engine.QueryExecution;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Sort;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a query's rows back while it rests on a guess about a table. If the guess fails by then,
 * nobody has seen a row, and the query can be planned again.
 */
final class InferredTypeCheck {
  private static final int ROWS_KEPT_BACK = 1000;

  /** How much of a longer result is worked out on trial, and thrown away, before any is given. */
  private static final int ROWS_ON_TRIAL = 2_000_000;

  private InferredTypeCheck() {}

  /**
   * The rows of a plan, once its guesses have been tested.
   *
   * @param trial runs the plan a second time, for whatever reads its rows
   */
  static Iterator<@Nullable Object[]> tested(
      RelNode plan, Iterator<@Nullable Object[]> rows, Consumer<Consumer<QueryExecution>> trial) {
    if (!hasGuess(FileScans.in(plan))) {
      return rows;
    }
    List<@Nullable Object[]> first = Lists.newArrayList(Iterators.limit(rows, ROWS_KEPT_BACK));
    if (rows.hasNext() && hasGuess(FileScans.in(plan, InferredTypeCheck::streams))) {
      trial.accept(execution -> Iterators.advance(execution.rows(0), ROWS_ON_TRIAL));
    }
    return Iterators.concat(first.iterator(), rows);
  }

  private static boolean hasGuess(List<FileScan> scans) {
    return scans.stream()
        .anyMatch(
            scan ->
                scan.format() instanceof FileFormat.OfTable table
                    && table.sniffResult().provisional());
  }

  /** What groups or sorts has read all its input before it gives a row. */
  private static boolean streams(RelNode node) {
    return !(node instanceof Aggregate
        || (node instanceof Sort sort && !sort.getSortExps().isEmpty()));
  }
}
