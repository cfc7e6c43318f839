package dev.duroc.algebra;

import java.io.Serializable;
import java.util.List;

/**
 * A reference to external code that a plan runs, such as a UDF at one call site in a script. Each
 * task gets one instance for each plugin. Implementations have value equality.
 */
public interface Plugin extends Serializable {
  /** The class name that the script specifies, or the empty string. */
  default String className() {
    return "";
  }

  /** The constructor arguments that the script specifies for the class. */
  default List<String> arguments() {
    return List.of();
  }
}
