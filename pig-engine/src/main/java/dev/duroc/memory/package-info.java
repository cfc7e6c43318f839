/**
 * The memory budget. Whatever grows with the input is cut into {@link Page}s, which a {@link
 * PageStore} keeps on the heap while the {@link MemoryBudget} lasts and on disk after that.
 *
 * <p>May depend on {@code row}, {@code value} and {@code diagnostic}.
 */
@NullMarked
package dev.duroc.memory;

import org.jspecify.annotations.NullMarked;
