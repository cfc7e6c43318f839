/**
 * What a running stage is made of. A {@link Stage} is plain data; a {@link Job} compiles it and
 * runs one {@link Task} for each {@link Split}. Stages pass packed rows to each other through an
 * {@link Exchange}. The hash tables and the sort are ordinary Java in the subpackages; generated
 * code only evaluates expressions and calls them.
 *
 * <p>May depend on {@code format}, {@code memory}, {@code row} and what they depend on.
 */
@NullMarked
package dev.duroc.runtime;

import org.jspecify.annotations.NullMarked;
