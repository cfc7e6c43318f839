package dev.duroc.format.columnar;

import dev.duroc.sqltype.DataType;
import java.io.IOException;
import java.util.List;

/**
 * The metadata of one version of a file that carries its own schema. It holds nothing open, and is
 * shared between threads. Its methods may throw anything if the file is damaged.
 */
public interface BinaryFile {
  /**
   * A part of the file that can be read alone: a row group, a stripe, or a range of Avro's blocks.
   *
   * @param rows exact, or an estimate if the format does not record it
   */
  record Block(long offset, long length, long rows) {}

  /** A struct of the columns. */
  DataType schema();

  /** The blocks, in order of their offsets. */
  List<Block> blocks();

  /** What is known of a column's values in a block. */
  default ColumnStatistics statistics(int block, int column) {
    return ColumnStatistics.UNKNOWN;
  }

  /** Roughly how many bytes this object takes. */
  int weight();

  /** Starts to read some columns of the blocks in {@code [from, to)}. */
  BatchReader read(RandomAccessInput input, int from, int to, List<Integer> columns)
      throws IOException;
}
