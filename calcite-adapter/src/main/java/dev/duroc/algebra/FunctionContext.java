package dev.duroc.algebra;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.value.Bag;
import java.util.random.RandomGenerator;
import org.joda.time.DateTimeZone;

/**
 * What the engine offers a {@link JavaMethodOperator} whose method has a parameter of this type.
 */
public interface FunctionContext {
  /** The zone of a datetime that names none. */
  DateTimeZone timeZone();

  /** When the run began, in milliseconds since 1970. It is the same for every row. */
  long startMillis();

  /** Gives the same numbers if the task has to be run again. */
  RandomGenerator random();

  /** Starts a bag that moves to disk if it outgrows memory. */
  Bag.Builder newBag();

  /**
   * Raises a warning, which the run gives only if it {@code holds} every time that it is raised.
   */
  void suspect(Diagnostic warning, boolean holds);
}
