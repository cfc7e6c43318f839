/** SQL's explicit and implicit casts. Start at {@link SqlCasts}. */
@NullMarked
package dev.duroc.sql.function.cast;

import org.jspecify.annotations.NullMarked;
