/**
 * The stable, parallel, external sort, and the grouping that Pig's bags need.
 *
 * <p>Each task's {@link Sorter} writes sorted runs to a {@link SortedExchange}. The next stage cuts
 * the keys into ranges, and each of its tasks merges one range of all the runs.
 */
@NullMarked
package dev.duroc.runtime.sort;

import org.jspecify.annotations.NullMarked;
