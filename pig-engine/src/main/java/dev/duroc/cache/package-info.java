/**
 * The column cache, which keeps the columns that scans have parsed. A scan {@linkplain
 * dev.duroc.cache.ColumnCache#request requests} a {@link dev.duroc.cache.CachedSplit} for each of
 * its splits. {@link dev.duroc.cache.ColumnLoader} reads the columns that these lack into compact
 * {@link dev.duroc.cache.ColumnChunk}s, and {@link dev.duroc.cache.CachedScan} selects rows from
 * those.
 */
@NullMarked
package dev.duroc.cache;

import org.jspecify.annotations.NullMarked;
