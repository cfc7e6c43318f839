/**
 * Stage execution. A {@link Stage} is plain data; a {@link Job} compiles it and runs one {@link
 * Task} for each {@link Split}. Stages pass packed rows through an {@link Exchange}. The operators
 * in the subpackages are ordinary Java: generated code only evaluates expressions and calls them.
 */
@NullMarked
package dev.duroc.runtime;

import org.jspecify.annotations.NullMarked;
