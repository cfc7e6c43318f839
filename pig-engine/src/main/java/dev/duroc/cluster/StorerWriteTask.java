package dev.duroc.cluster;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.duroc.algebra.PhysicalType;
import dev.duroc.engine.ResultIterator;
import dev.duroc.runtime.Job;
import dev.duroc.storage.TaskOutputDirectory;
import dev.duroc.udf.store.StoreFuncRunner;
import org.jspecify.annotations.Nullable;

/**
 * Gives a task's rows to a storer, and says which parts it wrote.
 *
 * @param beside a folder beside the storer's own, or null if it writes none
 */
public record StorerWriteTask(
    StoreFuncRunner.Orders orders,
    ImmutableList<PhysicalType> fields,
    @Nullable TaskOutputDirectory beside)
    implements WriteTask<ImmutableSet<Integer>> {

  @Override
  public ImmutableSet<Integer> run(Job output, Attempt attempt) {
    if (beside != null) {
      beside.requireInReach(attempt.storage());
    }
    return orders.carryOut(
        new ResultIterator(output, fields, () -> {}),
        requireNonNull(attempt.plugins()).backEnd(),
        attempt.id());
  }

  /** Rows that have gone to a database, say, cannot be taken back. */
  @Override
  public boolean isRepeatable() {
    return beside != null;
  }
}
