/**
 * The memory budget and spilling. Whatever grows with the input is held in {@link Page}s, which a
 * {@link PageStore} keeps on the heap within the {@link MemoryBudget}, and spills to disk beyond
 * it.
 */
@NullMarked
package dev.duroc.memory;

import org.jspecify.annotations.NullMarked;
