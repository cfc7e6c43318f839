package dev.duroc.format.parquet;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.format.columnar.BatchReader;
import dev.duroc.format.columnar.BinaryFile;
import dev.duroc.format.columnar.ColumnStatistics;
import dev.duroc.format.columnar.ColumnVector;
import dev.duroc.format.columnar.RandomAccessInput;
import dev.duroc.format.columnar.WriterCalendar;
import dev.duroc.row.ByteArrays;
import dev.duroc.sqltype.DataType;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** The footer of a Parquet file. Its blocks are its row groups. */
public final class ParquetFile implements BinaryFile {
  private static final int MAGIC_BYTES = 4;
  private static final int TAIL_BYTES = Integer.BYTES + MAGIC_BYTES;
  private static final int MAX_FOOTER_BYTES = 256 << 20;

  /** A parsed footer takes about this many times its stored size. */
  private static final int EXPANSION = 8;

  private final MessageType message;
  private final List<BlockMetaData> rowGroups;
  private final List<ParquetColumn> columns;
  private final DataType schema;
  private final List<Block> blocks = new ArrayList<>();
  private final @Nullable String createdBy;
  private final int footerBytes;

  /** The position among a row group's chunks of each column's first, and then their number. */
  private final int[] firstChunks;

  private ParquetFile(ParquetMetadata footer, int footerBytes, boolean logicalTypes) {
    this.footerBytes = footerBytes;
    message = footer.getFileMetaData().getSchema();
    createdBy = footer.getFileMetaData().getCreatedBy();
    rowGroups = footer.getBlocks().stream().filter(group -> group.getRowCount() > 0).toList();
    ParquetSchemaReader types =
        new ParquetSchemaReader(
            new PrimitiveMapper(
                new WriterCalendar(footer.getFileMetaData().getKeyValueMetaData()), logicalTypes));
    columns = message.getFields().stream().map(types::column).toList();
    schema =
        DataType.struct(
            Lists.transform(
                columns,
                column ->
                    new DataType.Field(
                        column.field().getName(), ParquetSchemaReader.typeInGroup(column))));
    firstChunks = new int[columns.size() + 1];
    for (int i = 0; i < columns.size(); i++) {
      firstChunks[i + 1] =
          firstChunks[i] + new MessageType("", message.getType(i)).getPaths().size();
    }
    // The offsets that writers record for row groups are often wrong, so they are laid end to end.
    long offset = MAGIC_BYTES;
    for (BlockMetaData group : rowGroups) {
      checkArgument(
          group.getColumns().size() == firstChunks[columns.size()], "a row group lacks columns");
      long length = Math.max(1, group.getCompressedSize());
      blocks.add(new Block(offset, length, group.getRowCount()));
      offset = Math.addExact(offset, length);
    }
  }

  /**
   * Reads the footer. Without {@code logicalTypes}, numbers are read as stored, as Pig reads them.
   */
  public static BinaryFile open(RandomAccessInput input, boolean logicalTypes) throws IOException {
    byte[] tail = input.read(input.size() - TAIL_BYTES, TAIL_BYTES);
    String magic = new String(tail, Integer.BYTES, MAGIC_BYTES, ISO_8859_1);
    if (magic.equals("PARE")) {
      throw Diagnostic.unsupported("encrypted Parquet").toException();
    } else if (!magic.equals("PAR1")) {
      throw new EOFException("it does not end with Parquet's footer");
    }
    int length = ByteArrays.getInt(tail, 0);
    checkArgument(length <= MAX_FOOTER_BYTES, "its footer claims %s bytes", length);
    byte[] stored = input.read(input.size() - TAIL_BYTES - length, length);
    FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(stored), length);
    if (footer.isSetEncryption_algorithm()) {
      throw Diagnostic.unsupported("encrypted Parquet").toException();
    }
    return new ParquetFile(
        new ParquetMetadataConverter().fromParquetMetadata(footer), length, logicalTypes);
  }

  @Override
  public DataType schema() {
    return schema;
  }

  @Override
  public List<Block> blocks() {
    return blocks;
  }

  @Override
  public int weight() {
    return Ints.saturatedCast((long) EXPANSION * footerBytes);
  }

  /** The library has already dropped the statistics that their writer is known to get wrong. */
  @Override
  public ColumnStatistics statistics(int block, int column) {
    PrimitiveMapping mapping = columns.get(column).flat();
    Statistics<?> stored = chunks(block, column).get(0).getStatistics();
    if (mapping == null || stored == null) {
      return ColumnStatistics.UNKNOWN;
    }
    boolean bounded = stored.hasNonNullValue() && mapping.keepsOrder();
    return new ColumnStatistics(
        bounded ? mapping.valueOf(stored.genericGetMin()) : null,
        bounded ? mapping.valueOf(stored.genericGetMax()) : null,
        !stored.isNumNullsSet() || stored.getNumNulls() > 0,
        !stored.isNumNullsSet() || stored.getNumNulls() < blocks.get(block).rows());
  }

  @Override
  public BatchReader read(RandomAccessInput input, int from, int to, List<Integer> wanted) {
    List<ColumnDecoder> decoders = new ArrayList<>();
    for (int index : wanted) {
      ParquetColumn column = columns.get(index);
      PrimitiveMapping flat = column.flat();
      decoders.add(
          flat == null
              ? new NestedColumnDecoder(column, createdBy, input)
              : new FlatColumnDecoder(flat, input));
    }
    return new BatchReader() {
      private int nextGroup = from;
      private long remaining;

      @Override
      public int next() throws IOException {
        if (remaining == 0 && nextGroup < to) {
          remaining = blocks.get(nextGroup).rows();
          for (int i = 0; i < decoders.size(); i++) {
            decoders.get(i).start(chunks(nextGroup, wanted.get(i)), remaining);
          }
          nextGroup++;
        }
        int rows = (int) Math.min(remaining, ColumnVector.BATCH_ROWS);
        for (int i = 0; i < decoders.size() && rows > 0; i++) {
          rows = Math.min(rows, decoders.get(i).available());
        }
        for (int i = 0; i < decoders.size() && rows > 0; i++) {
          decoders.get(i).decode(rows);
        }
        remaining -= rows;
        return rows;
      }

      @Override
      public ColumnVector vector(int index) {
        return decoders.get(index).vector();
      }
    };
  }

  private List<ColumnChunkMetaData> chunks(int block, int column) {
    return rowGroups.get(block).getColumns().subList(firstChunks[column], firstChunks[column + 1]);
  }
}
