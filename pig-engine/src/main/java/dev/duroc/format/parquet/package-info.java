/**
 * Parquet. Start at {@link dev.duroc.format.parquet.ParquetFile}. Apache's library parses the
 * metadata, decodes the rarer encodings, assembles nested values, and writes. It reads only a value
 * at a time, so the common encodings of flat columns have batch decoders here.
 */
@NullMarked
package dev.duroc.format.parquet;

import org.jspecify.annotations.NullMarked;
