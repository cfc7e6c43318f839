package dev.duroc.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.value.Bag;
import dev.duroc.value.Bytes;
import dev.duroc.value.Interval;
import dev.duroc.value.JsonObjectTuple;
import dev.duroc.value.RuntimeType;
import dev.duroc.value.Tuple;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Map;
import org.joda.time.DateTime;
import org.jspecify.annotations.Nullable;

/**
 * Packs fields into bytes for a {@link RowReader}. Whatever its type, a field starts with a zero
 * byte if and only if it is null.
 */
public final class RowWriter extends ByteArrayBuilder {
  private static final int TRUE = 2;

  public void writeNull() {
    putByte(0);
  }

  public void writeBoolean(boolean value) {
    putByte(value ? TRUE : 1);
  }

  public void writeInt(int value) {
    putTagged(1, value);
  }

  public void writeLong(long value) {
    putTagged(1, value);
  }

  public void writeFloat(float value) {
    writeInt(Float.floatToIntBits(value));
  }

  public void writeDouble(double value) {
    writeLong(Double.doubleToLongBits(value));
  }

  public void writeText(Slice text) {
    writeBytes(text.bytes(), text.from(), text.length());
  }

  /** Writes the same bytes as {@link #writeValue} does for a BigDecimal. */
  public void writeDecimal(MutableDecimal value) {
    if (value.fitsLong()) {
      putTagged(RuntimeType.BIG_DECIMAL.tag(), value.scale());
      putTagged(TRUE, value.unscaled());
    } else {
      writeValue(value.toBigDecimal());
    }
  }

  /** This method and its overloads write the same bytes as {@link #writeValue}, without boxing. */
  public void writeAsValue(int value) {
    putTagged(RuntimeType.INT.tag(), value);
  }

  public void writeAsValue(long value) {
    putTagged(RuntimeType.LONG.tag(), value);
  }

  public void writeAsValue(double value) {
    putTagged(RuntimeType.DOUBLE.tag(), Double.doubleToLongBits(value));
  }

  public void writeAsValue(Slice text) {
    putByte(RuntimeType.TEXT.tag());
    writeText(text);
  }

  /** Writes the header of a tuple value. Its fields must follow, each written as a tagged value. */
  public void startTuple(int size) {
    putByte(RuntimeType.TUPLE.tag());
    writeCount(size << 1);
  }

  /** Writes a value of any type, preceded by a one-byte type tag. */
  public void writeValue(@Nullable Object value) {
    RuntimeType kind = RuntimeType.of(value);
    putByte(kind.tag());
    if (value == null) {
      return;
    }
    switch (kind) {
      case NULL -> {}
      case BOOLEAN -> writeBoolean((Boolean) value);
      case INT -> putInt((Integer) value);
      case LONG -> putLong((Long) value);
      case FLOAT -> putInt(Float.floatToIntBits((Float) value));
      case DOUBLE -> putLong(Double.doubleToLongBits((Double) value));
      case DATETIME -> {
        putLong(((DateTime) value).getMillis());
        writeString(((DateTime) value).getZone().getID());
      }
      case BYTES -> writeArray(((Bytes) value).array());
      case TEXT -> writeString((String) value);
      case BIG_INTEGER -> writeArray(((BigInteger) value).toByteArray());
      case BIG_DECIMAL -> writeBigDecimal((BigDecimal) value);
      case INTERVAL -> {
        putInt(((Interval) value).months());
        putInt(((Interval) value).days());
        putLong(((Interval) value).micros());
      }
      case JSON, JSONB -> writeString(value.toString());
      case MAP -> writeMap((Map<?, ?>) value);
      case TUPLE -> writeTuple((Tuple) value);
      case BAG -> {
        putLong(((Bag) value).size());
        ((Bag) value).forEach(this::writeTuple);
      }
    }
  }

  /** Writes a tuple. The lowest bit of its count says whether JSON text follows its fields. */
  public void writeTuple(Tuple tuple) {
    writeCount((tuple.size() << 1) | (tuple instanceof JsonObjectTuple ? 1 : 0));
    for (int i = 0; i < tuple.size(); i++) {
      writeValue(tuple.get(i));
    }
    if (tuple instanceof JsonObjectTuple object) {
      writeString(object.source().text());
    }
  }

  private void putTagged(int tag, int value) {
    int at = extend(1 + Integer.BYTES);
    bytes()[at] = (byte) tag;
    ByteArrays.putInt(bytes(), at + 1, value);
  }

  private void putTagged(int tag, long value) {
    int at = extend(1 + Long.BYTES);
    bytes()[at] = (byte) tag;
    ByteArrays.putLong(bytes(), at + 1, value);
  }

  private void writeMap(Map<?, ?> map) {
    writeCount(map.size());
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      writeValue(entry.getKey());
      writeValue(entry.getValue());
    }
  }

  private void writeBigDecimal(BigDecimal value) {
    boolean fitsLong = value.precision() <= 18;
    putInt(value.scale());
    writeBoolean(fitsLong);
    if (fitsLong) {
      putLong(value.scaleByPowerOfTen(value.scale()).longValue());
    } else {
      writeArray(value.unscaledValue().toByteArray());
    }
  }

  private void writeString(String text) {
    writeArray(text.getBytes(UTF_8));
  }

  private void writeArray(byte[] array) {
    writeBytes(array, 0, array.length);
  }

  private void writeBytes(byte[] source, int from, int length) {
    writeCount(length + 1);
    put(source, from, length);
  }

  /**
   * Writes a varint: seven bits per byte, lowest first, with the high bit set if more bytes follow.
   */
  private void writeCount(int count) {
    int rest = count;
    for (; rest >= 0x80; rest >>>= 7) {
      putByte(rest | 0x80);
    }
    putByte(rest);
  }
}
