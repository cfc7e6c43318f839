/**
 * Looks for the smallest tables on which two scripts or queries give different rows. Start at
 * {@link Comparison}.
 *
 * <p>May depend on {@code catalog}, {@code explain} and what they depend on.
 */
@NullMarked
package dev.duroc.compare;

import org.jspecify.annotations.NullMarked;
