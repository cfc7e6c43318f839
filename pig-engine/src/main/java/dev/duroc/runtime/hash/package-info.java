/**
 * Aggregation and joins by hashing packed keys.
 *
 * <p>A {@link Shuffler} spreads records over the partitions of a {@link PartitionedExchange}. An
 * aggregate is folded twice: by a {@link PartialAggregator} in each task that produces its rows,
 * and by {@link MergedGroups} in the task that reads each partition. A join loads one side into a
 * {@link JoinTable}, whole or a partition at a time, and looks the other up with a {@link
 * JoinProbe}.
 */
@NullMarked
package dev.duroc.runtime.hash;

import org.jspecify.annotations.NullMarked;
