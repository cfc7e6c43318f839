package dev.duroc.latin.plan;

import dev.duroc.algebra.JavaMethodOperator;
import org.jspecify.annotations.Nullable;

/**
 * What an operator's PARALLEL and PARTITION BY clauses ask for, where it has them.
 *
 * @param partitioner the routine that takes a key and the count, and gives the key's part
 */
public record ParallelClause(@Nullable Integer count, @Nullable JavaMethodOperator partitioner) {
  static final ParallelClause UNSAID = new ParallelClause(null, null);
}
