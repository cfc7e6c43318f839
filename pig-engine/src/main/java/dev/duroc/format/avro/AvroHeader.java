package dev.duroc.format.avro;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.format.columnar.BatchReader;
import dev.duroc.format.columnar.BinaryFile;
import dev.duroc.format.columnar.ColumnVector;
import dev.duroc.format.columnar.RandomAccessInput;
import dev.duroc.format.columnar.WriterCalendar;
import dev.duroc.sqltype.DataType;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableInput;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/**
 * The header of an Avro file. The file has no index, so its blocks here are equal ranges of bytes,
 * each of which owns the stored blocks whose sync marker starts in it.
 */
public final class AvroHeader implements BinaryFile {
  private static final long RANGE_BYTES = 4 << 20;
  private static final int ESTIMATED_BYTES_PER_FIELD = 5;
  private static final int WEIGHT_PER_FIELD = 500;

  private final Schema stored;
  private final List<AvroColumn> columns;
  private final DataType schema;
  private final List<Block> blocks = new ArrayList<>();

  private AvroHeader(Schema stored, long size, AvroSchemaReader types) {
    this.stored = stored;
    boolean isRecord = stored.getType() == Schema.Type.RECORD;
    List<String> names =
        isRecord ? Lists.transform(stored.getFields(), Schema.Field::name) : List.of("value");
    columns = isRecord ? types.fieldsOf(stored) : List.of(types.read(stored));
    schema =
        DataType.struct(
            Streams.zip(
                    names.stream(),
                    columns.stream(),
                    (name, column) -> new DataType.Field(name, column.type()))
                .toList());
    for (long offset = 0; offset < size; offset += RANGE_BYTES) {
      long length = Math.min(RANGE_BYTES, size - offset);
      blocks.add(
          new Block(
              offset,
              length,
              1 + length / ESTIMATED_BYTES_PER_FIELD / Math.max(1, columns.size())));
    }
  }

  /**
   * Reads the header. Without {@code logicalTypes}, values are read as stored, as Pig reads them.
   */
  public static BinaryFile open(RandomAccessInput input, boolean logicalTypes) throws IOException {
    try (DataFileReader<Object> reader =
        new DataFileReader<>(new Input(input), new GenericDatumReader<>())) {
      if (DataFileConstants.XZ_CODEC.equals(reader.getMetaString(DataFileConstants.CODEC))) {
        throw Diagnostic.unsupported("Avro that is compressed with XZ")
            .fix("write it with Snappy or Zstandard")
            .toException();
      }
      // The library would take a file that ends within a block for one that ends before it.
      int marker = DataFileConstants.SYNC_SIZE;
      if (!Arrays.equals(
          input.read(reader.previousSync() - marker, marker),
          input.read(input.size() - marker, marker))) {
        throw new EOFException("it ends in the middle of a block");
      }
      WriterCalendar calendar =
          new WriterCalendar(Maps.toMap(reader.getMetaKeys(), reader::getMetaString));
      return new AvroHeader(
          reader.getSchema(), input.size(), new AvroSchemaReader(logicalTypes, calendar));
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
    return WEIGHT_PER_FIELD * (columns.size() + 1);
  }

  @Override
  public BatchReader read(RandomAccessInput input, int from, int to, List<Integer> wanted)
      throws IOException {
    boolean isRecord = stored.getType() == Schema.Type.RECORD;
    DataFileReader<Object> reader =
        new DataFileReader<>(
            new Input(input),
            new GenericDatumReader<>(stored, isRecord ? projection(wanted) : stored));
    if (from > 0) {
      reader.sync(blocks.get(from).offset());
    }
    long end = blocks.get(to - 1).offset() + blocks.get(to - 1).length();
    List<ColumnVector> vectors =
        wanted.stream()
            .map(column -> new ColumnVector(columns.get(column).type(), ColumnVector.BATCH_ROWS))
            .toList();
    return new BatchReader() {
      private @Nullable Object record;

      @Override
      public int next() throws IOException {
        vectors.forEach(ColumnVector::clearText);
        int rows = 0;
        for (; rows < ColumnVector.BATCH_ROWS && !reader.pastSync(end); rows++) {
          if (!reader.hasNext()) {
            throw new EOFException("a block is cut short");
          }
          record = reader.next(record);
          for (int i = 0; i < vectors.size(); i++) {
            vectors
                .get(i)
                .set(
                    rows,
                    columns
                        .get(wanted.get(i))
                        .valueOf(isRecord ? ((GenericRecord) record).get(i) : record));
          }
        }
        return rows;
      }

      @Override
      public ColumnVector vector(int index) {
        return vectors.get(index);
      }

      @Override
      public void close() throws IOException {
        reader.close();
      }
    };
  }

  /** A schema of only some fields, so that the library skips the others. */
  private Schema projection(List<Integer> wanted) {
    return Schema.createRecord(
        stored.getName(),
        null,
        stored.getNamespace(),
        false,
        wanted.stream()
            .map(stored.getFields()::get)
            .map(field -> new Schema.Field(field, field.schema()))
            .toList());
  }

  private static final class Input implements SeekableInput {
    private final RandomAccessInput file;
    private long position;

    Input(RandomAccessInput file) {
      this.file = file;
    }

    @Override
    public void seek(long offset) {
      position = offset;
    }

    @Override
    public long tell() {
      return position;
    }

    @Override
    public long length() {
      return file.size();
    }

    @Override
    public int read(byte[] target, int from, int length) throws IOException {
      int count = file.read(position, target, from, length);
      position += Math.max(0, count);
      return count;
    }

    @Override
    public void close() {}
  }
}
