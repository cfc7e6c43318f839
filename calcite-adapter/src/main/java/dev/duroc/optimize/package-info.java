/**
 * Rewrites plans as written into plans that the engine runs well. Start at {@link Optimizer}; each
 * rule has a file of its own.
 *
 * <p>No rule prunes columns or merges projections: the engine works out only what is used.
 *
 * <p>May depend on {@code algebra}, {@code value} and {@code diagnostic}.
 */
@NullMarked
package dev.duroc.optimize;

import org.jspecify.annotations.NullMarked;
