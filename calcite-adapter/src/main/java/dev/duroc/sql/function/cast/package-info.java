/**
 * SQL's casts, written and implicit. Start at {@link Casts}.
 *
 * <p>May depend on {@code sql.function.text} and what it may.
 */
@NullMarked
package dev.duroc.sql.function.cast;

import org.jspecify.annotations.NullMarked;
