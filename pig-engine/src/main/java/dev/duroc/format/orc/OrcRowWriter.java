package dev.duroc.format.orc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Range;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.format.columnar.BinaryWriter;
import dev.duroc.format.columnar.BlockCodec;
import dev.duroc.format.columnar.FileValues;
import dev.duroc.sqltype.ByteStrings;
import dev.duroc.sqltype.DataType;
import dev.duroc.sqltype.DataType.Kind;
import dev.duroc.value.Timestamps;
import dev.duroc.value.Tuple;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.Writer;
import org.apache.orc.storage.common.type.HiveDecimal;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.DateColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.MultiValuedColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/** Writes an ORC file to a stream. */
public final class OrcRowWriter implements BinaryWriter {
  /** A stripe is held in memory until it is complete, and is what one task reads. */
  private static final long STRIPE_BYTES = 16 << 20;

  private final DataType schema;
  private final Writer writer;
  private final VectorizedRowBatch batch;

  public OrcRowWriter(OutputStream file, DataType schema, BlockCodec codec) throws IOException {
    this.schema = schema;
    this.writer =
        OrcFile.createWriter(
            SingleFileSystem.PATH,
            OrcFile.writerOptions(new Configuration(/* loadDefaults= */ false))
                .fileSystem(SingleFileSystem.writing(file))
                .setSchema(OrcTypes.write(schema))
                .stripeSize(STRIPE_BYTES)
                .blockPadding(false)
                .useUTCTimestamp(true)
                .setProlepticGregorian(true)
                .compress(
                    switch (codec) {
                      case UNCOMPRESSED -> CompressionKind.NONE;
                      case SNAPPY -> CompressionKind.SNAPPY;
                      case GZIP -> CompressionKind.ZLIB;
                      case ZSTD -> CompressionKind.ZSTD;
                      case LZ4 -> CompressionKind.LZ4;
                    }));
    this.batch = writer.getSchema().createRowBatch();
  }

  @Override
  public void write(@Nullable Object[] row) throws IOException {
    for (int i = 0; i < batch.cols.length; i++) {
      set(batch.cols[i], batch.size, row[i], schema.fields().get(i).type());
    }
    if (++batch.size == batch.getMaxSize()) {
      flush();
    }
  }

  @Override
  public void close() throws IOException {
    try (writer) {
      flush();
    }
  }

  private void flush() throws IOException {
    writer.addRowBatch(batch);
    batch.reset();
  }

  private static void set(ColumnVector vector, int row, @Nullable Object value, DataType type) {
    if (value == null) {
      vector.noNulls = false;
      vector.isNull[row] = true;
    } else if (vector instanceof DateColumnVector dates) {
      dates.setUsingProlepticCalendar(true);
      dates.vector[row] = Timestamps.toDate(Timestamps.finite(Timestamps.ofDate((Integer) value)));
    } else if (vector instanceof LongColumnVector longs) {
      longs.vector[row] =
          value instanceof Boolean bool ? (bool ? 1 : 0) : ((Number) value).longValue();
    } else if (vector instanceof DoubleColumnVector doubles) {
      doubles.vector[row] = ((Number) value).doubleValue();
    } else if (vector instanceof BytesColumnVector text) {
      byte[] bytes =
          type.kind() == Kind.BYTEA
              ? ByteStrings.toBytes((String) value)
              : value.toString().getBytes(UTF_8);
      text.setRef(row, bytes, 0, bytes.length);
    } else if (vector instanceof DecimalColumnVector decimals) {
      decimals.set(row, HiveDecimal.create((BigDecimal) value));
    } else if (vector instanceof TimestampColumnVector times) {
      if (Range.closed(-999_000L, -1L).contains((Long) value)) {
        throw Diagnostic.error(
                ErrorCode.OUT_OF_RANGE, "ORC cannot hold a fraction of the second before 1970")
            .because("it would be read as a second later")
            .fix("round the time to seconds, or write Parquet")
            .toException();
      }
      times.setUsingProlepticCalendar(true);
      times.setIsUTC(true);
      times.time[row] = Timestamps.toMillis((Long) value);
      times.nanos[row] =
          (int)
              (Math.floorMod((Long) value, Timestamps.MICROS_PER_SECOND)
                  * Timestamps.NANOS_PER_MICRO);
    } else {
      setNested(vector, row, value, type);
    }
  }

  private static void setNested(ColumnVector vector, int row, Object value, DataType type) {
    if (vector instanceof StructColumnVector struct) {
      for (int i = 0; i < struct.fields.length; i++) {
        set(struct.fields[i], row, ((Tuple) value).get(i), type.fields().get(i).type());
      }
    } else if (vector instanceof ListColumnVector list) {
      List<@Nullable Object> elements = FileValues.elements(value);
      int at = append(list, row, elements.size(), list.child);
      for (Object element : elements) {
        set(list.child, at++, element, type.element());
      }
    } else {
      MapColumnVector map = (MapColumnVector) vector;
      int at = append(map, row, ((Map<?, ?>) value).size(), map.keys, map.values);
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        set(map.keys, at, entry.getKey(), DataType.of(Kind.TEXT));
        set(map.values, at++, entry.getValue(), type.element());
      }
    }
  }

  /** Makes room for the elements of one row, and returns the position of the first. */
  private static int append(
      MultiValuedColumnVector vector, int row, int count, ColumnVector... children) {
    int first = vector.childCount;
    vector.offsets[row] = first;
    vector.lengths[row] = count;
    vector.childCount += count;
    for (ColumnVector child : children) {
      if (child.isNull.length < vector.childCount) {
        child.ensureSize(2 * vector.childCount, /* preserveData= */ true);
      }
    }
    return first;
  }
}
