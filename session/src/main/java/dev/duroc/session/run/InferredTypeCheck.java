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
 * Holds back a query's rows while its plan depends on column types inferred from a sample. If an
 * inferred type proves wrong in that time, no row has been returned, and the query can be planned
 * again.
 */
final class InferredTypeCheck {
  private static final int HELD_BACK_ROWS = 1000;

  /**
   * How many rows of a longer result are computed and discarded in a trial run before any row is
   * returned.
   */
  private static final int TRIAL_ROWS = 2_000_000;

  private InferredTypeCheck() {}

  /**
   * Returns the rows of a plan, once its inferred types have been checked.
   *
   * @param trial runs the plan a second time, and passes that execution to the given consumer
   */
  static Iterator<@Nullable Object[]> checkedRows(
      RelNode plan, Iterator<@Nullable Object[]> rows, Consumer<Consumer<QueryExecution>> trial) {
    if (!hasSampledTypes(FileScans.in(plan))) {
      return rows;
    }
    List<@Nullable Object[]> first = Lists.newArrayList(Iterators.limit(rows, HELD_BACK_ROWS));
    if (rows.hasNext() && hasSampledTypes(FileScans.in(plan, InferredTypeCheck::streams))) {
      trial.accept(execution -> Iterators.advance(execution.rows(0), TRIAL_ROWS));
    }
    return Iterators.concat(first.iterator(), rows);
  }

  private static boolean hasSampledTypes(List<FileScan> scans) {
    return scans.stream()
        .anyMatch(
            scan ->
                scan.format() instanceof FileFormat.TableFormat table
                    && table.sniffResult().provisional());
  }

  /**
   * Whether a node streams its input. An aggregate or a sort reads all its input before it returns
   * a row.
   */
  private static boolean streams(RelNode node) {
    return !(node instanceof Aggregate
        || (node instanceof Sort sort && !sort.getSortExps().isEmpty()));
  }
}
