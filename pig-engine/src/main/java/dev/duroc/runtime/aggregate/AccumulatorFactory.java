package dev.duroc.runtime.aggregate;

import dev.duroc.runtime.Task;
import java.io.Serializable;

/**
 * A serialisable description of an aggregate function, from which each task creates its
 * accumulator.
 */
public interface AccumulatorFactory extends Serializable {
  /** The class of the accumulator's input values and of its result. */
  Class<?> stateClass();

  /** The class of the accumulator, which has a method {@code add(int group, value)}. */
  Class<? extends Accumulator> accumulatorClass();

  Accumulator newAccumulator(Task task);
}
