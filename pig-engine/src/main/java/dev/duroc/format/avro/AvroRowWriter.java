package dev.duroc.format.avro;

import dev.duroc.algebra.BinaryFormat;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.format.columnar.BinaryWriter;
import dev.duroc.format.columnar.BlockCodec;
import dev.duroc.format.columnar.FileValues;
import dev.duroc.format.columnar.WriterCalendar;
import dev.duroc.sqltype.ByteStrings;
import dev.duroc.sqltype.DataType;
import dev.duroc.sqltype.SqlType;
import dev.duroc.value.Timestamps;
import dev.duroc.value.Tuple;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/** Writes an Avro file to a stream. Every field is a union with null. */
public final class AvroRowWriter implements BinaryWriter {
  /** A timestamp of this precision is written as Hive's are, in milliseconds of UTC. */
  private static final int HIVE_PRECISION = 3;

  private final DataFileWriter<Tuple> writer;
  private boolean hasHiveTimestamps;
  private int records;

  public AvroRowWriter(OutputStream file, DataType schema, BlockCodec codec) throws IOException {
    writer =
        new DataFileWriter<>(
            new DatumWriter<Tuple>() {
              @Override
              public void setSchema(Schema unused) {}

              @Override
              public void write(Tuple row, Encoder encoder) throws IOException {
                encode(row, schema, encoder);
              }
            });
    Schema stored = schemaOf(schema);
    if (hasHiveTimestamps) {
      writer.setMeta(WriterCalendar.HIVE_ZONE, "UTC");
    }
    writer
        .setCodec(
            switch (codec) {
              case UNCOMPRESSED -> CodecFactory.nullCodec();
              case SNAPPY -> CodecFactory.snappyCodec();
              case GZIP -> CodecFactory.deflateCodec(CodecFactory.DEFAULT_DEFLATE_LEVEL);
              case ZSTD -> CodecFactory.zstandardCodec(CodecFactory.DEFAULT_ZSTANDARD_LEVEL);
              case LZ4 ->
                  throw Diagnostic.unsupported("LZ4 in Avro")
                      .fix("write snappy, zstd, gzip or none")
                      .toException();
            })
        .setMeta(WriterCalendar.AVRO_PROLEPTIC, "true")
        .create(stored, file);
  }

  /**
   * Returns a type as Hive needs it, which reads every timestamp as milliseconds, whatever the file
   * says.
   */
  public static DataType forHive(DataType type) {
    return type.kind() == DataType.Kind.TIMESTAMP
        ? new DataType(type.kind(), HIVE_PRECISION, 0, type.fields(), "")
        : type.withFields(AvroRowWriter::forHive);
  }

  @Override
  public void write(@Nullable Object[] row) throws IOException {
    writer.append(new Tuple(row));
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }

  private Schema schemaOf(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
      case SMALLINT, INTEGER -> Schema.create(Schema.Type.INT);
      case BIGINT -> Schema.create(Schema.Type.LONG);
      case REAL -> Schema.create(Schema.Type.FLOAT);
      case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
      case TEXT, JSON, JSONB -> text(type);
      case BYTEA -> Schema.create(Schema.Type.BYTES);
      case UUID -> LogicalTypes.uuid().addToSchema(Schema.create(Schema.Type.STRING));
      case DECIMAL ->
          LogicalTypes.decimal(type.precision(), type.scale())
              .addToSchema(Schema.create(Schema.Type.BYTES));
      case DATE -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
      case TIME -> LogicalTypes.timeMicros().addToSchema(Schema.create(Schema.Type.LONG));
      case TIMESTAMP -> {
        hasHiveTimestamps = type.precision() == HIVE_PRECISION;
        yield (hasHiveTimestamps
                ? LogicalTypes.timestampMillis()
                : LogicalTypes.localTimestampMicros())
            .addToSchema(Schema.create(Schema.Type.LONG));
      }
      case TIMESTAMPTZ ->
          LogicalTypes.timestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
      case LIST -> Schema.createArray(nullable(type.element()));
      case MAP -> Schema.createMap(nullable(type.element()));
      case STRUCT ->
          Schema.createRecord(
              "row_" + records++,
              null,
              null,
              false,
              type.fields().stream().map(this::fieldOf).toList());
      default -> throw BinaryWriter.cannotWrite(type, BinaryFormat.AVRO);
    };
  }

  /** Hive reads a VARCHAR only from a field that states its length. */
  private static Schema text(DataType type) {
    Schema text = Schema.create(Schema.Type.STRING);
    if (type.precision() != SqlType.UNLIMITED) {
      text.addProp("logicalType", "varchar");
      text.addProp("maxLength", type.precision());
    }
    return text;
  }

  private Schema.Field fieldOf(DataType.Field field) {
    if (!field.name().matches("[A-Za-z_]\\w*")) {
      throw Diagnostic.error(
              ErrorCode.BAD_VALUE, "Avro cannot have a field named `" + field.name() + "`")
          .fix("give it a name of letters, digits and `_`, with AS")
          .toException();
    }
    return new Schema.Field(
        field.name(), nullable(field.type()), null, Schema.Field.NULL_DEFAULT_VALUE);
  }

  private Schema nullable(DataType type) {
    return Schema.createUnion(Schema.create(Schema.Type.NULL), schemaOf(type));
  }

  private static void encodeNullable(@Nullable Object value, DataType type, Encoder encoder)
      throws IOException {
    encoder.writeIndex(value == null ? 0 : 1);
    if (value != null) {
      encode(value, type, encoder);
    }
  }

  private static void encode(Object value, DataType type, Encoder encoder) throws IOException {
    switch (type.kind()) {
      case BOOLEAN -> encoder.writeBoolean((Boolean) value);
      case SMALLINT, INTEGER, DATE -> encoder.writeInt(((Number) value).intValue());
      case TIMESTAMP ->
          encoder.writeLong(
              type.precision() == HIVE_PRECISION
                  ? Timestamps.toMillis((Long) value)
                  : (Long) value);
      case BIGINT, TIME, TIMESTAMPTZ -> encoder.writeLong(((Number) value).longValue());
      case REAL -> encoder.writeFloat(((Number) value).floatValue());
      case DOUBLE -> encoder.writeDouble(((Number) value).doubleValue());
      case DECIMAL -> encoder.writeBytes(FileValues.unscaled(value, type).toByteArray());
      case BYTEA -> encoder.writeBytes(ByteStrings.toBytes((String) value));
      case STRUCT -> {
        for (int i = 0; i < type.fields().size(); i++) {
          encodeNullable(((Tuple) value).get(i), type.fields().get(i).type(), encoder);
        }
      }
      case LIST -> {
        List<@Nullable Object> elements = FileValues.elements(value);
        encoder.writeArrayStart();
        encoder.setItemCount(elements.size());
        for (Object element : elements) {
          encoder.startItem();
          encodeNullable(element, type.element(), encoder);
        }
        encoder.writeArrayEnd();
      }
      case MAP -> {
        encoder.writeMapStart();
        encoder.setItemCount(((Map<?, ?>) value).size());
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
          encoder.startItem();
          encoder.writeString(entry.getKey().toString());
          encodeNullable(entry.getValue(), type.element(), encoder);
        }
        encoder.writeMapEnd();
      }
      default -> encoder.writeString(value.toString());
    }
  }
}
