package dev.duroc.format.avro;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import dev.duroc.format.columnar.FileValues;
import dev.duroc.format.columnar.WriterCalendar;
import dev.duroc.sqltype.BinaryType;
import dev.duroc.sqltype.ByteStrings;
import dev.duroc.sqltype.DataType;
import dev.duroc.sqltype.DataType.Kind;
import dev.duroc.value.SqlTimeZone;
import dev.duroc.value.Tuple;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/** Gives Avro's schemas their types. */
final class AvroSchemaReader {
  /** A record may be named many times, so a short schema can describe a huge type. */
  private static final int MAX_TYPES = 100_000;

  private final boolean logicalTypes;
  private final WriterCalendar calendar;
  private final Deque<Schema> enclosing = new ArrayDeque<>();
  private int types;

  AvroSchemaReader(boolean logicalTypes, WriterCalendar calendar) {
    this.calendar = calendar;
    this.logicalTypes = logicalTypes;
  }

  List<AvroColumn> fieldsOf(Schema record) {
    enclosing.push(record);
    DataType.checkDepth(enclosing.size());
    List<AvroColumn> fields =
        record.getFields().stream().map(field -> read(field.schema())).toList();
    enclosing.pop();
    return fields;
  }

  AvroColumn read(Schema schema) {
    checkArgument(++types <= MAX_TYPES, "its schema has over %s types", MAX_TYPES);
    LogicalType logical = logicalTypes ? schema.getLogicalType() : null;
    return Optional.ofNullable(logical).map(this::logical).orElseGet(() -> plain(schema));
  }

  private AvroColumn plain(Schema schema) {
    return switch (schema.getType()) {
      case BOOLEAN -> scalar(Kind.BOOLEAN, datum -> datum);
      case INT, NULL -> scalar(Kind.INTEGER, datum -> datum);
      case LONG -> scalar(Kind.BIGINT, datum -> ((Number) datum).longValue());
      case FLOAT -> scalar(Kind.REAL, datum -> datum);
      case DOUBLE -> scalar(Kind.DOUBLE, datum -> ((Number) datum).doubleValue());
      case STRING, ENUM -> scalar(Kind.TEXT, Object::toString);
      case BYTES, FIXED -> scalar(Kind.BYTEA, datum -> ByteStrings.of(bytesOf(datum)));
      case ARRAY -> list(read(schema.getElementType()));
      case MAP -> map(read(schema.getValueType()));
      case RECORD -> record(schema);
      case UNION -> union(schema);
    };
  }

  /** Returns null for a logical type that says nothing about the values. */
  private @Nullable AvroColumn logical(LogicalType logical) {
    String name = logical.getName();
    boolean hybrid = calendar.isHybrid("DateTime");
    if (logical instanceof LogicalTypes.Decimal decimal) {
      return new AvroColumn(
          DataType.decimal(decimal.getPrecision(), decimal.getScale()),
          datum -> new BigDecimal(new BigInteger(bytesOf(datum)), decimal.getScale()));
    } else if (name.contains("time")) {
      TimeUnit unit =
          name.endsWith("millis")
              ? TimeUnit.MILLISECONDS
              : name.endsWith("micros") ? TimeUnit.MICROSECONDS : TimeUnit.NANOSECONDS;
      LongUnaryOperator toLocalTime = calendar.toLocalTime();
      return name.startsWith("timestamp-")
          ? scalar(
              calendar.isHives() ? Kind.TIMESTAMP : Kind.TIMESTAMPTZ,
              datum -> {
                long micros = FileValues.micros(((Number) datum).longValue(), unit);
                return toLocalTime.applyAsLong(
                    hybrid ? FileValues.fromHybridTimestamp(micros) : micros);
              })
          : scalar(
              name.startsWith("local-") ? Kind.TIMESTAMP : Kind.TIME,
              datum -> FileValues.micros(((Number) datum).longValue(), unit));
    }
    return switch (name) {
      case "date" ->
          scalar(
              Kind.DATE,
              datum ->
                  FileValues.date(
                      hybrid ? FileValues.fromHybridDay((Integer) datum) : (Integer) datum));
      case "uuid" ->
          scalar(
              Kind.UUID,
              datum ->
                  requireNonNull(
                      BinaryType.UUID.parse(
                          datum instanceof GenericFixed fixed
                              ? HexFormat.of().formatHex(fixed.bytes())
                              : datum.toString(),
                          SqlTimeZone.UTC),
                      "a value is not a UUID"));
      case "duration", "big-decimal" -> unsupported(name);
      default -> null;
    };
  }

  /** A union is read if it only adds null, or if one of its types holds the values of the other. */
  private AvroColumn union(Schema union) {
    List<Schema> branches =
        union.getTypes().stream().filter(branch -> branch.getType() != Schema.Type.NULL).toList();
    Set<Schema.Type> kinds =
        branches.stream()
            .filter(branch -> branch.getLogicalType() == null)
            .map(Schema::getType)
            .collect(toSet());
    if (branches.size() <= 1) {
      return read(branches.isEmpty() ? Schema.create(Schema.Type.NULL) : branches.get(0));
    } else if (branches.size() == 2 && kinds.equals(Set.of(Schema.Type.INT, Schema.Type.LONG))) {
      return plain(Schema.create(Schema.Type.LONG));
    }
    return branches.size() == 2 && kinds.equals(Set.of(Schema.Type.FLOAT, Schema.Type.DOUBLE))
        ? plain(Schema.create(Schema.Type.DOUBLE))
        : unsupported(
            branches.stream().map(Schema::getName).collect(joining(", ", "a union of ", "")));
  }

  private AvroColumn record(Schema record) {
    if (enclosing.stream().anyMatch(outer -> outer.getFullName().equals(record.getFullName()))) {
      return unsupported("the recursive record " + record.getName());
    }
    List<AvroColumn> fields = fieldsOf(record);
    return new AvroColumn(
        FileValues.structType(
            Lists.transform(
                record.getFields(),
                field -> new DataType.Field(field.name(), fields.get(field.pos()).type()))),
        datum -> {
          @Nullable Object[] values = new Object[fields.size()];
          Arrays.setAll(values, i -> fields.get(i).valueOf(((GenericRecord) datum).get(i)));
          return new Tuple(values);
        });
  }

  private static AvroColumn list(AvroColumn element) {
    DataType type = DataType.list(element.type());
    return new AvroColumn(
        type,
        datum ->
            type.listOf(((List<?>) datum).stream().map(each -> element.valueOf(each)).toList()));
  }

  /** The library keeps no order of keys, so they are sorted. */
  private static AvroColumn map(AvroColumn value) {
    return new AvroColumn(
        DataType.map(value.type()),
        datum -> {
          Map<String, @Nullable Object> entries = new TreeMap<>();
          ((Map<?, ?>) datum)
              .forEach((key, each) -> entries.put(key.toString(), value.valueOf(each)));
          return entries;
        });
  }

  private static AvroColumn scalar(Kind kind, UnaryOperator<Object> conversion) {
    return new AvroColumn(DataType.of(kind), conversion);
  }

  private static AvroColumn unsupported(String description) {
    return new AvroColumn(DataType.unsupported(description), UnaryOperator.identity());
  }

  private static byte[] bytesOf(Object datum) {
    if (datum instanceof GenericFixed fixed) {
      return fixed.bytes();
    }
    byte[] bytes = new byte[((ByteBuffer) datum).remaining()];
    ((ByteBuffer) datum).duplicate().get(bytes);
    return bytes;
  }
}
