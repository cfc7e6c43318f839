package dev.duroc.runtime;

import dev.duroc.value.Bag;
import dev.duroc.value.Tuple;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The iterators that generated code uses for FLATTEN. */
public final class FlattenFunctions {
  private static final List<@Nullable Tuple> ONE_NULL = Collections.singletonList(null);

  private FlattenFunctions() {}

  /** The tuples of a bag, or a single null for a null bag. */
  public static Iterator<? extends @Nullable Tuple> tuplesOf(@Nullable Bag bag) {
    return bag == null ? ONE_NULL.iterator() : bag.iterator();
  }

  public static @Nullable Tuple next(Task task, Iterator<? extends @Nullable Tuple> tuples) {
    // A generated series, or a cross product of bags, may run for a long time between two input
    // rows.
    task.checkCancelled();
    return tuples.next();
  }
}
