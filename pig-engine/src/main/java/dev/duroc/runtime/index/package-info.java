/**
 * The index of a join that hashing cannot narrow down, such as a range join. The build side is
 * sorted by its {@link IndexKey}s and packed into one {@link RangeTree} for each branch of the
 * condition, which an {@link IndexProbe} searches.
 */
@NullMarked
package dev.duroc.runtime.index;

import org.jspecify.annotations.NullMarked;
