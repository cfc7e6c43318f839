/**
 * The engine as its callers see it: plans in, rows or text out. Start at {@link Engine}.
 *
 * <p>May depend on {@code stage}, {@code optimize} and what they depend on.
 */
@NullMarked
package dev.duroc.engine;

import org.jspecify.annotations.NullMarked;
