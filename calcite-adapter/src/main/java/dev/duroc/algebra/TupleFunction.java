package dev.duroc.algebra;

import dev.duroc.value.Tuple;
import org.jspecify.annotations.Nullable;

/** A compiled {@link Lambda}. One that is passed to a call may be used only during it. */
public interface TupleFunction {
  @Nullable Object apply(Tuple tuple);
}
