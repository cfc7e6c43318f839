package dev.duroc.format.parquet;

import dev.duroc.format.columnar.ColumnVector;
import java.io.IOException;
import java.util.List;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;

/** Decodes one column of one row group after another. */
interface ColumnDecoder {
  /** Starts a row group, in which the column has a chunk for each of its leaves. */
  void start(List<ColumnChunkMetaData> chunks, long rows) throws IOException;

  /** How many rows can be decoded in one batch; at least one. The row group must have more. */
  int available() throws IOException;

  void decode(int rows) throws IOException;

  ColumnVector vector();
}
