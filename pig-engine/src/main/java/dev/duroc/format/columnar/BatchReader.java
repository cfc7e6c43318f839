package dev.duroc.format.columnar;

import java.io.Closeable;
import java.io.IOException;

/** Decodes columns, a batch of rows at a time. */
public interface BatchReader extends Closeable {
  /** Decodes up to {@link ColumnVector#BATCH_ROWS} rows, and returns how many; 0 at the end. */
  int next() throws IOException;

  /** The latest batch of one of the columns that were asked for, valid until {@link #next}. */
  ColumnVector vector(int index);

  @Override
  default void close() throws IOException {}
}
