/**
 * What Parquet, ORC and Avro have in common: a {@link dev.duroc.format.columnar.BinaryFile} of
 * blocks, which is decoded a batch at a time into {@link dev.duroc.format.columnar.ColumnVector}s.
 */
@NullMarked
package dev.duroc.format.columnar;

import org.jspecify.annotations.NullMarked;
