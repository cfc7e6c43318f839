/**
 * The stable, parallel, external sort, and the sort-based grouping that builds Pig's bags.
 *
 * <p>Each task's {@link ExternalSorter} writes sorted runs to a {@link SortedExchange}. The next
 * stage divides the keys into ranges, and each of its tasks merges one range of all the runs.
 */
@NullMarked
package dev.duroc.runtime.sort;

import org.jspecify.annotations.NullMarked;
