package dev.duroc.format.parquet;

import static java.util.Objects.requireNonNull;

import com.google.common.io.CountingOutputStream;
import dev.duroc.format.columnar.BinaryWriter;
import dev.duroc.format.columnar.BlockCodec;
import dev.duroc.format.columnar.WriterCalendar;
import dev.duroc.sqltype.DataType;
import dev.duroc.value.Tuple;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Writes a Parquet file to a stream. */
public final class ParquetRowWriter implements BinaryWriter {
  /** A row group is held in memory until it is complete, and is what one task reads. */
  private static final long ROW_GROUP_BYTES = 16 << 20;

  private final ParquetWriter<Tuple> writer;

  public ParquetRowWriter(OutputStream file, DataType schema, BlockCodec codec) throws IOException {
    writer =
        new Builder(file, schema)
            .withConf(new Configuration(/* loadDefaults= */ false))
            .withRowGroupSize(ROW_GROUP_BYTES)
            .withCompressionCodec(
                switch (codec) {
                  case UNCOMPRESSED -> CompressionCodecName.UNCOMPRESSED;
                  case SNAPPY -> CompressionCodecName.SNAPPY;
                  case GZIP -> CompressionCodecName.GZIP;
                  case ZSTD -> CompressionCodecName.ZSTD;
                  case LZ4 -> CompressionCodecName.LZ4_RAW;
                })
            .build();
  }

  @Override
  public void write(@Nullable Object[] row) throws IOException {
    writer.write(new Tuple(row));
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }

  private static final class Builder extends ParquetWriter.Builder<Tuple, Builder> {
    private final DataType schema;

    Builder(OutputStream file, DataType schema) {
      super(new StreamFile(new CountingOutputStream(file)));
      this.schema = schema;
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    @SuppressWarnings("deprecation") // The library requires the overloads that it deprecates.
    protected WriteSupport<Tuple> getWriteSupport(Configuration unused) {
      MessageType message = new MessageType("duroc", ParquetShredder.fieldsOf(schema));
      return new WriteSupport<>() {
        private @Nullable ParquetShredder shredder;

        @Override
        public WriteContext init(Configuration unused) {
          return new WriteContext(message, Map.of(WriterCalendar.PARQUET_PROLEPTIC, "true"));
        }

        @Override
        public void prepareForWrite(RecordConsumer consumer) {
          shredder = new ParquetShredder(consumer);
        }

        @Override
        public void write(Tuple row) {
          requireNonNull(shredder).writeRow(row, schema);
        }
      };
    }
  }

  private record StreamFile(CountingOutputStream stream) implements OutputFile {
    @Override
    public PositionOutputStream create(long blockSizeHint) {
      return new DelegatingPositionOutputStream(stream) {
        @Override
        public long getPos() {
          return stream.getCount();
        }
      };
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSizeHint) {
      return create(blockSizeHint);
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
