package dev.duroc.catalog;

import dev.duroc.algebra.FileScan;
import dev.duroc.diagnostic.Span;
import org.apache.calcite.plan.RelOptCluster;

/** A table that a query can read. */
public interface TableProvider {
  /** Its columns, keys and files. */
  Table table();

  /**
   * Returns a scan of all its rows, for a query that names it at {@code span}. The engine reads
   * only the columns and rows that the rest of the plan requires.
   */
  FileScan scan(RelOptCluster cluster, Span span);
}
