package dev.duroc.algebra;

import java.io.Serializable;

/**
 * The name of some code that a plan runs but does not hold, such as a user's function at one place
 * in a script. Each task gets one instance for each plugin. Implementations have value equality.
 */
public interface Plugin extends Serializable {}
