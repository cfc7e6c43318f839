package dev.duroc.format.orc;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.format.columnar.BatchReader;
import dev.duroc.format.columnar.BinaryFile;
import dev.duroc.format.columnar.ColumnStatistics;
import dev.duroc.format.columnar.ColumnVector;
import dev.duroc.format.columnar.RandomAccessInput;
import dev.duroc.sqltype.DataType;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.DateColumnStatistics;
import org.apache.orc.DecimalColumnStatistics;
import org.apache.orc.IntegerColumnStatistics;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.StringColumnStatistics;
import org.apache.orc.StripeStatistics;
import org.apache.orc.TypeDescription;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/** The footer of an ORC file. Its blocks are its stripes. */
public final class OrcFooter implements BinaryFile {

  private static final long MAX_COMPRESSION_BLOCK_BYTES = 1 << 23;
  private static final int BYTES_PER_STATISTIC = 200;

  /** The columns around the rows in a file of one of Hive's transactional tables. */
  private static final ImmutableList<String> ACID_COLUMNS =
      ImmutableList.of(
          "operation", "originalTransaction", "bucket", "rowId", "currentTransaction", "row");

  private final TypeDescription root;
  private final List<TypeDescription> columns;
  private final DataType schema;
  private final List<Block> blocks;
  private final List<StripeStatistics> statistics;

  private OrcFooter(Reader reader, RandomAccessInput input) throws IOException {
    root = reader.getSchema();
    boolean isStruct = root.getCategory() == TypeDescription.Category.STRUCT;
    columns = isStruct ? root.getChildren() : List.of(root);
    List<String> names = isStruct ? root.getFieldNames() : List.of("value");
    if (names.equals(ACID_COLUMNS)) {
      throw Diagnostic.unsupported("a file of a transactional Hive table")
          .fix("copy the table in Hive, into one that is not transactional")
          .toException();
    }
    schema =
        DataType.struct(
            Streams.zip(
                    names.stream(),
                    columns.stream(),
                    (name, type) -> new DataType.Field(name, OrcTypes.read(type, 0)))
                .toList());
    blocks =
        reader.getStripes().stream()
            .map(
                stripe ->
                    new Block(stripe.getOffset(), stripe.getLength(), stripe.getNumberOfRows()))
            .toList();
    for (Block block : blocks) {
      input.checkRange(block.offset(), block.length());
    }
    // Before this version, the statistics of text were of a wrong order.
    statistics =
        reader.getWriterVersion().includes(OrcFile.WriterVersion.HIVE_8732)
            ? reader.getStripeStatistics()
            : List.of();
  }

  public static BinaryFile open(RandomAccessInput input) throws IOException {
    checkPostScript(input);
    try (Reader reader = newReader(input)) {
      return new OrcFooter(reader, input);
    }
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
    return Ints.saturatedCast(
        (blocks.size() + 1L) * (root.getMaximumId() + 1) * BYTES_PER_STATISTIC);
  }

  @Override
  public ColumnStatistics statistics(int block, int column) {
    DataType type = schema.fields().get(column).type();
    if (block >= statistics.size() || !type.kind().isScalar()) {
      return ColumnStatistics.UNKNOWN;
    }
    org.apache.orc.ColumnStatistics stored =
        statistics.get(block).getColumnStatistics()[columns.get(column).getId()];
    List<@Nullable Object> bounds =
        stored.getNumberOfValues() == 0 ? List.of() : boundsOf(stored, columns.get(column));
    return new ColumnStatistics(
        bounds.isEmpty() ? null : bounds.get(0),
        bounds.isEmpty() ? null : bounds.get(1),
        stored.getNumberOfValues() < blocks.get(block).rows(),
        stored.getNumberOfValues() > 0);
  }

  @Override
  public BatchReader read(RandomAccessInput input, int from, int to, List<Integer> wanted)
      throws IOException {
    boolean[] included = new boolean[root.getMaximumId() + 1];
    included[0] = true;
    wanted.stream()
        .map(columns::get)
        .forEach(column -> Arrays.fill(included, column.getId(), column.getMaximumId() + 1, true));
    long start = blocks.get(from).offset();
    Reader reader = newReader(input);
    RecordReader rows =
        reader.rows(
            reader
                .options()
                .include(included)
                .range(start, blocks.get(to - 1).offset() + 1 - start));
    VectorizedRowBatch batch = root.createRowBatch(ColumnVector.BATCH_ROWS);
    List<ColumnVector> vectors =
        wanted.stream()
            .map(
                column ->
                    new ColumnVector(schema.fields().get(column).type(), ColumnVector.BATCH_ROWS))
            .toList();
    return new BatchReader() {
      @Override
      public int next() throws IOException {
        int count = rows.nextBatch(batch) ? batch.size : 0;
        for (int i = 0; i < vectors.size(); i++) {
          OrcVectorReader.copy(
              batch.cols[wanted.get(i)], columns.get(wanted.get(i)), vectors.get(i), count);
        }
        return count;
      }

      @Override
      public ColumnVector vector(int index) {
        return vectors.get(index);
      }

      @Override
      public void close() throws IOException {
        try (reader) {
          rows.close();
        }
      }
    };
  }

  private static List<@Nullable Object> boundsOf(
      org.apache.orc.ColumnStatistics stored, TypeDescription type) {
    if (stored instanceof IntegerColumnStatistics integers) {
      return Arrays.asList(integers.getMinimum(), integers.getMaximum());
    } else if (stored instanceof DateColumnStatistics dates) {
      return Arrays.asList(dates.getMinimumDayOfEpoch(), dates.getMaximumDayOfEpoch());
    } else if (stored instanceof StringColumnStatistics text
        && type.getCategory() != TypeDescription.Category.CHAR) {
      return Arrays.asList(text.getMinimum(), text.getMaximum());
    }
    return stored instanceof DecimalColumnStatistics decimals
            && decimals.getMinimum() != null
            && decimals.getMaximum() != null
        ? Arrays.asList(
            decimals.getMinimum().bigDecimalValue(), decimals.getMaximum().bigDecimalValue())
        : List.of();
  }

  private static Reader newReader(RandomAccessInput input) throws IOException {
    return OrcFile.createReader(
        SingleFileSystem.PATH,
        OrcFile.readerOptions(new Configuration(/* loadDefaults= */ false))
            .filesystem(SingleFileSystem.reading(input))
            .maxLength(input.size())
            .useUTCTimestamp(true)
            .convertToProlepticGregorian(true));
  }

  /** The library would allocate whatever the last bytes of the file ask for. */
  private static void checkPostScript(RandomAccessInput input) throws IOException {
    int length = Byte.toUnsignedInt(input.read(input.size() - 1, 1)[0]);
    OrcProto.PostScript script;
    try {
      script = OrcProto.PostScript.parseFrom(input.read(input.size() - 1 - length, length));
    } catch (IOException e) {
      throw new IOException("it does not end with ORC's footer", e);
    }
    input.checkRange(script.getFooterLength(), script.getMetadataLength());
    checkArgument(
        script.hasFooterLength() && script.getCompressionBlockSize() <= MAX_COMPRESSION_BLOCK_BYTES,
        "it does not end with ORC's footer");
    if (script.getCompression() == OrcProto.CompressionKind.BROTLI) {
      throw Diagnostic.unsupported("ORC that is compressed with Brotli")
          .fix("write it with Snappy or Zstandard")
          .toException();
    }
  }
}
