package dev.duroc.algebra;

import dev.duroc.value.Tuple;
import org.jspecify.annotations.Nullable;

/** A compiled {@link Lambda}. It may be used only during the call that it was passed to. */
public interface TupleFunction {
  @Nullable Object apply(Tuple tuple);
}
