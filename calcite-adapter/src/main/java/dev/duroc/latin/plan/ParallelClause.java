package dev.duroc.latin.plan;

import dev.duroc.algebra.JavaMethodOperator;
import org.jspecify.annotations.Nullable;

/**
 * An operator's PARALLEL and PARTITION BY clauses, each null if absent.
 *
 * @param partitioner the operator that takes a key and the partition count, and returns the key's
 *     partition
 */
public record ParallelClause(@Nullable Integer count, @Nullable JavaMethodOperator partitioner) {
  static final ParallelClause NONE = new ParallelClause(null, null);
}
