/**
 * Two-phase hash aggregation. A {@link PartialAggregator} runs in each task that produces rows, and
 * a {@link FinalAggregator} in the task that reads each partition. Both keep their groups in an
 * {@link AggregateHashTable}, with an {@link Accumulator} for each aggregate call.
 */
@NullMarked
package dev.duroc.runtime.aggregate;

import org.jspecify.annotations.NullMarked;
