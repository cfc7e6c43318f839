/**
 * Shows what a plan does, in the user's own names: EXPLAIN and ILLUSTRATE.
 *
 * <p>May depend on both front ends, {@code engine} and what they depend on.
 */
@NullMarked
package dev.duroc.explain;

import org.jspecify.annotations.NullMarked;
