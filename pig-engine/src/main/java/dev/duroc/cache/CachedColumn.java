package dev.duroc.cache;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Diagnostic;

/**
 * One column of one split of one version of a file. It is immutable.
 *
 * @param dictionary the strings of the chunks that have codes; its first entry is null
 * @param warnings what any scan of the split warns of, such as blank rows, without a position
 */
record CachedColumn(
    ImmutableList<ColumnChunk> chunks,
    ColumnChunk dictionary,
    boolean hasNulls,
    ImmutableList<Diagnostic> warnings,
    long bytes) {}
