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
 * Passes a task's rows to a storer, and returns the numbers of the parts that it wrote.
 *
 * @param sideDirectory a directory next to the storer's output directory, or null if the storer
 *     writes none
 */
public record StorerWriteTask(
    StoreFuncRunner.TaskSpec taskSpec,
    ImmutableList<PhysicalType> fields,
    @Nullable TaskOutputDirectory sideDirectory)
    implements WriteTask<ImmutableSet<Integer>> {

  @Override
  public ImmutableSet<Integer> run(Job output, Attempt attempt) {
    if (sideDirectory != null) {
      sideDirectory.requireReachable(attempt.storage());
    }
    return taskSpec.write(
        new ResultIterator(output, fields, () -> {}),
        requireNonNull(attempt.plugins()).backEnd(),
        attempt.id());
  }

  /** Rows written elsewhere, such as to a database, cannot be rolled back. */
  @Override
  public boolean isRepeatable() {
    return sideDirectory != null;
  }
}
