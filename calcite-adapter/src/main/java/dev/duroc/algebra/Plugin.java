package dev.duroc.algebra;

import java.io.Serializable;
import java.util.List;

/**
 * The name of some code that a plan runs but does not hold, such as a user's function at one place
 * in a script. Each task gets one instance for each plugin. Implementations have value equality.
 */
public interface Plugin extends Serializable {
  /** The class that the script names, if it names one. */
  default String className() {
    return "";
  }

  /** What the script gives that class's constructor. */
  default List<String> arguments() {
    return List.of();
  }
}
