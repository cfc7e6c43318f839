/**
 * Chooses the order of joins from the sizes of files. Start at {@link JoinOrder}.
 *
 * <p>May depend on {@code algebra}, and on no other part of the optimiser.
 */
@NullMarked
package dev.duroc.optimize.join;

import org.jspecify.annotations.NullMarked;
