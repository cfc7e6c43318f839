package dev.duroc.format.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.duroc.format.columnar.ColumnVector;
import dev.duroc.format.columnar.FileValues;
import dev.duroc.format.columnar.WriterCalendar;
import dev.duroc.row.ByteArrays;
import dev.duroc.sqltype.ByteStrings;
import dev.duroc.sqltype.DataType;
import dev.duroc.sqltype.DataType.Kind;
import dev.duroc.value.Interval;
import dev.duroc.value.JsonText;
import dev.duroc.value.Timestamps;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UnknownLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * Gives Parquet's primitive columns their types.
 *
 * @param calendar that of the footer's keys and values
 * @param logicalTypes false to read as Pig does, which knows only text and decimals of fixed length
 */
record PrimitiveMapper(WriterCalendar calendar, boolean logicalTypes) {
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;

  boolean wasWrittenByPig() {
    return calendar.metadata().containsKey("pig.schema");
  }

  PrimitiveMapping map(PrimitiveType stored) {
    LogicalTypeAnnotation logical = stored.getLogicalTypeAnnotation();
    if (LogicalTypeAnnotation.stringType().equals(logical)
        || (logicalTypes && LogicalTypeAnnotation.enumType().equals(logical))) {
      return asStored(stored, DataType.of(Kind.TEXT));
    } else if (logical instanceof DecimalLogicalTypeAnnotation decimal
        && (logicalTypes
            || stored.getPrimitiveTypeName() == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY)) {
      return decimal(stored, DataType.decimal(decimal.getPrecision(), decimal.getScale()));
    } else if (logical == null
        || logical instanceof UnknownLogicalTypeAnnotation
        || !logicalTypes) {
      return plain(stored);
    } else if (logical instanceof IntLogicalTypeAnnotation integer) {
      return integer(stored, integer);
    } else if (logical.equals(LogicalTypeAnnotation.dateType())) {
      boolean hybrid = calendar.isHybrid("DateTime");
      return ofLongs(
          stored,
          Kind.DATE,
          day -> FileValues.date(hybrid ? FileValues.fromHybridDay(day) : day),
          !hybrid);
    } else if (logical instanceof TimeLogicalTypeAnnotation time) {
      TimeUnit unit = unit(time.getUnit());
      return ofLongs(stored, Kind.TIME, count -> FileValues.micros(count, unit), true);
    } else if (logical instanceof TimestampLogicalTypeAnnotation time) {
      TimeUnit unit = unit(time.getUnit());
      boolean hybrid = calendar.isSparks() && calendar.isHybrid("DateTime");
      return ofLongs(
          stored,
          time.isAdjustedToUTC() ? Kind.TIMESTAMPTZ : Kind.TIMESTAMP,
          count ->
              hybrid
                  ? FileValues.fromHybridTimestamp(FileValues.micros(count, unit))
                  : FileValues.micros(count, unit),
          !hybrid);
    }
    return switch (logical.toString()) {
      case "JSON" ->
          ofBytes(
              stored,
              DataType.of(Kind.JSON),
              bytes ->
                  requireNonNull(
                      JsonText.parse(UTF_8.decode(bytes).toString()), "a value is not JSON"));
      case "UUID" ->
          ofBytes(
              stored,
              DataType.of(Kind.UUID),
              bytes -> new UUID(bytes.getLong(), bytes.getLong()).toString());
      case "FLOAT16" ->
          ofBytes(
              stored,
              DataType.of(Kind.REAL),
              bytes -> halfToFloat(bytes.order(LITTLE_ENDIAN).getShort()));
      case "INTERVAL" ->
          ofBytes(
              stored,
              DataType.of(Kind.INTERVAL),
              bytes ->
                  new Interval(
                      bytes.order(LITTLE_ENDIAN).getInt(),
                      bytes.getInt(),
                      Integer.toUnsignedLong(bytes.getInt()) * Timestamps.MICROS_PER_MILLI));
      case "BSON" -> plain(stored);
      default ->
          new PrimitiveMapping(stored, DataType.unsupported(logical.toString()), null, false);
    };
  }

  private PrimitiveMapping plain(PrimitiveType stored) {
    PrimitiveTypeName name = stored.getPrimitiveTypeName();
    return switch (name) {
      case BOOLEAN -> asStored(stored, DataType.of(Kind.BOOLEAN));
      case INT32 -> asStored(stored, DataType.of(Kind.INTEGER));
      case INT64 -> asStored(stored, DataType.of(Kind.BIGINT));
      case FLOAT -> asStored(stored, DataType.of(Kind.REAL));
      case DOUBLE -> asStored(stored, DataType.of(Kind.DOUBLE));
      case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 ->
          name == PrimitiveTypeName.INT96 && logicalTypes
              ? int96(stored)
              : ofBytes(stored, DataType.of(Kind.BYTEA), bytes -> ByteStrings.of(remaining(bytes)));
    };
  }

  private static PrimitiveMapping integer(PrimitiveType stored, IntLogicalTypeAnnotation integer) {
    int bits = integer.getBitWidth() * (integer.isSigned() ? 1 : 2);
    if (bits > Long.SIZE) {
      return new PrimitiveMapping(
          stored,
          DataType.decimal(20, 0),
          (from, to, row) -> to.set(row, new BigDecimal(Long.toUnsignedString(from.longs[row]))),
          true);
    }
    return bits == Long.SIZE && !integer.isSigned()
        ? ofLongs(stored, Kind.BIGINT, value -> Integer.toUnsignedLong((int) value), true)
        : asStored(
            stored,
            DataType.of(
                bits <= Short.SIZE
                    ? Kind.SMALLINT
                    : bits == Integer.SIZE ? Kind.INTEGER : Kind.BIGINT));
  }

  private static PrimitiveMapping decimal(PrimitiveType stored, DataType type) {
    PrimitiveTypeName name = stored.getPrimitiveTypeName();
    if (name == PrimitiveTypeName.INT32 || name == PrimitiveTypeName.INT64) {
      return asStored(stored, type);
    }
    return new PrimitiveMapping(
        stored,
        type,
        (from, to, row) -> {
          int start = from.starts[row];
          if (to.layout == ColumnVector.Layout.LONGS && from.lengths[row] > 0) {
            long digits = from.text[start];
            for (int i = 1; i < from.lengths[row]; i++) {
              digits = digits << Byte.SIZE | Byte.toUnsignedInt(from.text[start + i]);
            }
            to.longs[row] = digits;
          } else {
            to.set(
                row,
                new BigDecimal(new BigInteger(from.text, start, from.lengths[row]), type.scale()));
          }
        },
        true);
  }

  /**
   * Reads the old form of a timestamp, which does not say whether it is an instant. Spark's are.
   * Hive's are local times that it converted to UTC, and other writers' are local times.
   */
  private PrimitiveMapping int96(PrimitiveType stored) {
    boolean instant = calendar.isSparks();
    LongUnaryOperator toLocalTime = calendar.toLocalTime();
    boolean hybrid = instant && calendar.isHybrid("INT96");
    return new PrimitiveMapping(
        stored,
        DataType.of(instant ? Kind.TIMESTAMPTZ : Kind.TIMESTAMP),
        (from, to, row) -> {
          long nanos = ByteArrays.getLong(from.text, from.starts[row]);
          long day =
              ByteArrays.getInt(from.text, from.starts[row] + Long.BYTES) - JULIAN_DAY_OF_1970;
          long micros =
              Timestamps.of(
                  hybrid || calendar.isHives() ? FileValues.fromHybridDay(day) : day,
                  Math.floorDiv(nanos, Timestamps.NANOS_PER_MICRO));
          to.longs[row] = toLocalTime.applyAsLong(micros);
        },
        false);
  }

  private static PrimitiveMapping asStored(PrimitiveType stored, DataType type) {
    return new PrimitiveMapping(stored, type, null, true);
  }

  private static PrimitiveMapping ofLongs(
      PrimitiveType stored, Kind kind, LongUnaryOperator convert, boolean keepsOrder) {
    return new PrimitiveMapping(
        stored,
        DataType.of(kind),
        (from, to, row) -> to.longs[row] = convert.applyAsLong(from.longs[row]),
        keepsOrder);
  }

  private static PrimitiveMapping ofBytes(
      PrimitiveType stored, DataType type, Function<ByteBuffer, Object> convert) {
    return new PrimitiveMapping(
        stored,
        type,
        (from, to, row) ->
            to.set(
                row,
                convert.apply(ByteBuffer.wrap(from.text, from.starts[row], from.lengths[row]))),
        false);
  }

  private static byte[] remaining(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(bytes);
    return bytes;
  }

  private static TimeUnit unit(LogicalTypeAnnotation.TimeUnit unit) {
    return switch (unit) {
      case MILLIS -> TimeUnit.MILLISECONDS;
      case MICROS -> TimeUnit.MICROSECONDS;
      case NANOS -> TimeUnit.NANOSECONDS;
    };
  }

  /** Widens IEEE 754's binary16: a sign, five bits of exponent and ten of fraction. */
  private static float halfToFloat(short half) {
    int exponent = (half >> 10) & 0x1f;
    int fraction = half & 0x3ff;
    float magnitude =
        exponent == 0x1f
            ? (fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN)
            : Math.scalb(
                (float) (exponent == 0 ? fraction : fraction | 0x400), Math.max(1, exponent) - 25);
    return half < 0 ? -magnitude : magnitude;
  }
}
