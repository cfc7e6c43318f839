package dev.duroc.latin.plan;

import dev.duroc.algebra.Routine;
import org.jspecify.annotations.Nullable;

/**
 * What an operator's PARALLEL and PARTITION BY clauses ask for, where it has them.
 *
 * @param partitioner the routine that takes a key and the count, and gives the key's part
 */
public record Reducers(@Nullable Integer count, @Nullable Routine partitioner) {
  static final Reducers UNSAID = new Reducers(null, null);
}
