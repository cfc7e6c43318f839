package dev.duroc.runtime;

import dev.duroc.value.Bag;
import dev.duroc.value.Tuple;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What FLATTEN loops over. */
public final class Flattening {
  private static final List<@Nullable Tuple> ONE_NULL = Collections.singletonList(null);

  private Flattening() {}

  /** The tuples of a bag, or a single null for a null bag. */
  public static Iterator<? extends @Nullable Tuple> tuplesOf(Task task, @Nullable Bag bag) {
    // A product of bags may run for long between two rows of input.
    task.checkCancelled();
    return bag == null ? ONE_NULL.iterator() : bag.iterator();
  }
}
