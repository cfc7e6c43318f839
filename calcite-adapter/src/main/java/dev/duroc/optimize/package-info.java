/**
 * The optimiser: rewrites logical plans into ones that the engine runs well. Start at {@link
 * Optimizer}; each rule has its own file.
 *
 * <p>No rule prunes columns or merges projections, because the engine evaluates only the fields
 * that are used.
 */
@NullMarked
package dev.duroc.optimize;

import org.jspecify.annotations.NullMarked;
