package dev.duroc.cluster;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.duroc.algebra.Representation;
import dev.duroc.engine.Rows;
import dev.duroc.runtime.Job;
import dev.duroc.storage.Dropbox;
import dev.duroc.udf.Storing;
import org.jspecify.annotations.Nullable;

/**
 * Gives a task's rows to a storer, and says which parts it wrote.
 *
 * @param beside a folder beside the storer's own, or null if it writes none
 */
public record StorerErrand(
    Storing.Orders orders, ImmutableList<Representation> fields, @Nullable Dropbox beside)
    implements Errand<ImmutableSet<Integer>> {

  @Override
  public ImmutableSet<Integer> run(Job output, Attempt attempt) {
    if (beside != null) {
      beside.requireInReach(attempt.storage());
    }
    return orders.carryOut(
        new Rows(output, fields, () -> {}), requireNonNull(attempt.plugins()), attempt.id());
  }

  /** Rows that have gone to a database, say, cannot be taken back. */
  @Override
  public boolean isRepeatable() {
    return beside != null;
  }
}
