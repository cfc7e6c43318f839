package dev.duroc.format.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.math.DoubleMath;
import dev.duroc.algebra.BinaryFormat;
import dev.duroc.format.columnar.BinaryWriter;
import dev.duroc.format.columnar.ColumnVector;
import dev.duroc.format.columnar.FileValues;
import dev.duroc.sqltype.ByteStrings;
import dev.duroc.sqltype.DataType;
import dev.duroc.sqltype.DataType.Kind;
import dev.duroc.value.Bag;
import dev.duroc.value.Tuple;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.ColumnOrder;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Gives types the standard forms of Parquet, and splits rows into their leaves. */
record ParquetShredder(RecordConsumer consumer) {
  private static final int UUID_BYTES = 16;

  /** By this name, readers know that the repeated group is the element, even with one field. */
  private static final String BAG_GROUP = "array";

  static List<Type> fieldsOf(DataType struct) {
    return struct.fields().stream().map(field -> typeOf(field.name(), field.type())).toList();
  }

  void writeRow(Tuple row, DataType schema) {
    consumer.startMessage();
    writeFields(row, schema);
    consumer.endMessage();
  }

  private static Type typeOf(String name, DataType type) {
    return switch (type.kind()) {
      case STRUCT ->
          Types.optionalGroup().addFields(fieldsOf(type).toArray(Type[]::new)).named(name);
      case LIST ->
          type.isBag()
              ? Types.optionalGroup()
                  .as(LogicalTypeAnnotation.listType())
                  .addField(
                      Types.repeatedGroup()
                          .addFields(fieldsOf(type.element()).toArray(Type[]::new))
                          .named(BAG_GROUP))
                  .named(name)
              : Types.optionalList().element(typeOf("element", type.element())).named(name);
      case MAP ->
          Types.optionalMap()
              .key(PrimitiveTypeName.BINARY)
              .as(LogicalTypeAnnotation.stringType())
              .value(typeOf("value", type.element()))
              .named(name);
      default -> primitiveOf(type).named(name);
    };
  }

  private static Types.PrimitiveBuilder<PrimitiveType> primitiveOf(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> Types.optional(PrimitiveTypeName.BOOLEAN);
      case SMALLINT ->
          Types.optional(PrimitiveTypeName.INT32)
              .as(LogicalTypeAnnotation.intType(Short.SIZE, true));
      case INTEGER -> Types.optional(PrimitiveTypeName.INT32);
      case BIGINT -> Types.optional(PrimitiveTypeName.INT64);
      // Hive cannot read a column that has the library's newer default order.
      case REAL -> Types.optional(PrimitiveTypeName.FLOAT).columnOrder(ColumnOrder.typeDefined());
      case DOUBLE ->
          Types.optional(PrimitiveTypeName.DOUBLE).columnOrder(ColumnOrder.typeDefined());
      case DECIMAL ->
          (type.precision() <= ColumnVector.MAX_LONG_DIGITS
                  ? Types.optional(PrimitiveTypeName.INT64)
                  : Types.optional(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY).length(bytesOf(type)))
              .as(LogicalTypeAnnotation.decimalType(type.scale(), type.precision()));
      case TEXT -> Types.optional(PrimitiveTypeName.BINARY).as(LogicalTypeAnnotation.stringType());
      case JSON, JSONB ->
          Types.optional(PrimitiveTypeName.BINARY).as(LogicalTypeAnnotation.jsonType());
      case BYTEA -> Types.optional(PrimitiveTypeName.BINARY);
      case UUID ->
          Types.optional(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY)
              .length(UUID_BYTES)
              .as(LogicalTypeAnnotation.uuidType());
      case DATE -> Types.optional(PrimitiveTypeName.INT32).as(LogicalTypeAnnotation.dateType());
      case TIME ->
          Types.optional(PrimitiveTypeName.INT64)
              .as(LogicalTypeAnnotation.timeType(false, TimeUnit.MICROS));
      case TIMESTAMP, TIMESTAMPTZ ->
          Types.optional(PrimitiveTypeName.INT64)
              .as(
                  LogicalTypeAnnotation.timestampType(
                      type.kind() == Kind.TIMESTAMPTZ, TimeUnit.MICROS));
      // Parquet's interval has no sign and no microseconds.
      default -> throw BinaryWriter.cannotWrite(type, BinaryFormat.PARQUET);
    };
  }

  /** The fewest bytes that hold a decimal's digits and its sign. Each digit needs log2(10) bits. */
  private static int bytesOf(DataType decimal) {
    return (int) Math.ceil((decimal.precision() * DoubleMath.log2(10) + 1) / Byte.SIZE);
  }

  private void writeFields(Tuple row, DataType struct) {
    for (int i = 0; i < struct.fields().size(); i++) {
      writeField(struct.fields().get(i).name(), i, row.get(i), struct.fields().get(i).type());
    }
  }

  private void writeField(String name, int index, @Nullable Object value, DataType type) {
    if (value == null) {
      return;
    }
    consumer.startField(name, index);
    if (type.kind().isScalar()) {
      writeScalar(value, type);
    } else {
      consumer.startGroup();
      switch (type.kind()) {
        case STRUCT -> writeFields((Tuple) value, type);
        case LIST -> {
          if (type.isBag()) {
            writeEntries(
                BAG_GROUP,
                Lists.newArrayList((Bag) value),
                tuple -> writeFields(tuple, type.element()));
          } else {
            writeEntries(
                "list",
                FileValues.elements(value),
                element -> writeField("element", 0, element, type.element()));
          }
        }
        default ->
            writeEntries(
                "key_value",
                ((Map<?, ?>) value).entrySet(),
                entry -> {
                  writeField("key", 0, entry.getKey().toString(), DataType.of(Kind.TEXT));
                  writeField("value", 1, entry.getValue(), type.element());
                });
      }
      consumer.endGroup();
    }
    consumer.endField(name, index);
  }

  private <T extends @Nullable Object> void writeEntries(
      String name, Collection<T> entries, Consumer<T> write) {
    if (!entries.isEmpty()) {
      consumer.startField(name, 0);
      for (T entry : entries) {
        consumer.startGroup();
        write.accept(entry);
        consumer.endGroup();
      }
      consumer.endField(name, 0);
    }
  }

  private void writeScalar(Object value, DataType type) {
    switch (type.kind()) {
      case BOOLEAN -> consumer.addBoolean((Boolean) value);
      // DuckDB reads the negation of the largest number, and not the smallest, as minus infinity.
      case DATE -> consumer.addInteger(Math.max(-Integer.MAX_VALUE, (Integer) value));
      case TIMESTAMP, TIMESTAMPTZ -> consumer.addLong(Math.max(-Long.MAX_VALUE, (Long) value));
      case SMALLINT, INTEGER -> consumer.addInteger(((Number) value).intValue());
      case BIGINT, TIME -> consumer.addLong(((Number) value).longValue());
      case REAL -> consumer.addFloat(((Number) value).floatValue());
      case DOUBLE -> consumer.addDouble(((Number) value).doubleValue());
      case DECIMAL -> writeDecimal(FileValues.unscaled(value, type), type);
      case BYTEA ->
          consumer.addBinary(Binary.fromConstantByteArray(ByteStrings.toBytes((String) value)));
      case UUID ->
          consumer.addBinary(
              Binary.fromConstantByteArray(
                  HexFormat.of().parseHex(((String) value).replace("-", ""))));
      default -> consumer.addBinary(Binary.fromConstantByteArray(value.toString().getBytes(UTF_8)));
    }
  }

  private void writeDecimal(BigInteger digits, DataType type) {
    if (type.precision() <= ColumnVector.MAX_LONG_DIGITS) {
      consumer.addLong(digits.longValueExact());
      return;
    }
    byte[] shortest = digits.toByteArray();
    byte[] extended = new byte[bytesOf(type)];
    Arrays.fill(extended, (byte) (digits.signum() < 0 ? -1 : 0));
    System.arraycopy(shortest, 0, extended, extended.length - shortest.length, shortest.length);
    consumer.addBinary(Binary.fromConstantByteArray(extended));
  }
}
