package dev.duroc.runtime.aggregate;

import dev.duroc.runtime.Task;
import java.io.Serializable;

/** An aggregate function, as a program names it. */
public interface AccumulatorFactory extends Serializable {
  /** The class of the values that the fold takes, and of its result. */
  Class<?> stateClass();

  /** The class of the fold, which has a method {@code add(int group, value)}. */
  Class<? extends Accumulator> foldClass();

  Accumulator newFold(Task task);
}
