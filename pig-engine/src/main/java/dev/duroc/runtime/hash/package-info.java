/**
 * Hash partitioning and hash joins, over packed keys.
 *
 * <p>A {@link ShuffleWriter} distributes records over the partitions of a {@link
 * PartitionedExchange}. A join loads its build side into a {@link HashJoinBuildTable}, whole or one
 * partition at a time, and probes it with a {@link HashJoinProbe}. A {@link BloomFilter} of the
 * build side drops probe rows early.
 */
@NullMarked
package dev.duroc.runtime.hash;

import org.jspecify.annotations.NullMarked;
