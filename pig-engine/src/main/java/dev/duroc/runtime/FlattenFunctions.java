package dev.duroc.runtime;

import dev.duroc.value.Bag;
import dev.duroc.value.Tuple;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What FLATTEN loops over. */
public final class FlattenFunctions {
  private static final List<@Nullable Tuple> ONE_NULL = Collections.singletonList(null);

  private FlattenFunctions() {}

  /** The tuples of a bag, or a single null for a null bag. */
  public static Iterator<? extends @Nullable Tuple> tuplesOf(@Nullable Bag bag) {
    return bag == null ? ONE_NULL.iterator() : bag.iterator();
  }

  public static @Nullable Tuple next(Task task, Iterator<? extends @Nullable Tuple> tuples) {
    // A series, or a product of bags, may run for long between two rows of input.
    task.checkCancelled();
    return tuples.next();
  }
}
