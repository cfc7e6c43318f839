package dev.duroc.row;

import dev.duroc.algebra.SqlArrays;
import dev.duroc.value.Bytes;
import dev.duroc.value.Interval;
import dev.duroc.value.Jsonb;
import dev.duroc.value.RuntimeType;
import dev.duroc.value.ValueComparator;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import org.joda.time.DateTime;
import org.jspecify.annotations.Nullable;

/**
 * Encodes values as normalised keys, whose bytes sort as the values do, so that sorting and merging
 * never unpack a row. No key is a prefix of another. Keys cannot be decoded.
 */
public enum SortKeyEncoder {
  /** The order of {@link ValueComparator}. */
  BY_VALUE,
  /** The order of Pig's groups: shorter strings first, and nulls last. */
  BY_GROUP,
  /** The order of {@link SqlArrays#compare}. */
  BY_ELEMENTS;

  public void writeBoolean(ByteArrayBuilder key, boolean value) {
    key.putByte(value ? 1 : 0);
  }

  public void writeInt(ByteArrayBuilder key, int value) {
    key.putInt(Integer.reverseBytes(value ^ Integer.MIN_VALUE));
  }

  public void writeLong(ByteArrayBuilder key, long value) {
    key.putLong(Long.reverseBytes(value ^ Long.MIN_VALUE));
  }

  public void writeFloat(ByteArrayBuilder key, float value) {
    int bits = Float.floatToIntBits(value);
    writeInt(key, bits < 0 ? bits ^ Integer.MAX_VALUE : bits);
  }

  public void writeDouble(ByteArrayBuilder key, double value) {
    long bits = Double.doubleToLongBits(value);
    writeLong(key, bits < 0 ? bits ^ Long.MAX_VALUE : bits);
  }

  public void writeText(ByteArrayBuilder key, Slice text) {
    writeBytes(key, text.bytes(), text.from(), text.length());
  }

  public void writeValue(ByteArrayBuilder key, @Nullable Object value) {
    RuntimeType kind = RuntimeType.of(value);
    key.putByte(value == null && this != BY_VALUE ? Byte.MAX_VALUE : kind.tag());
    if (value == null) {
      return;
    }
    switch (kind) {
      case NULL -> {}
      case BOOLEAN -> writeBoolean(key, (Boolean) value);
      case INT -> writeInt(key, (Integer) value);
      case LONG -> writeLong(key, (Long) value);
      case FLOAT -> writeFloat(key, (Float) value);
      case DOUBLE -> writeDouble(key, (Double) value);
      case DATETIME -> writeLong(key, ((DateTime) value).getMillis());
      case BYTES -> writeBytes(key, ((Bytes) value).array(), 0, ((Bytes) value).length());
      case TEXT -> writeText(key, Slice.of((String) value));
      case BIG_INTEGER -> writeDecimal(key, new BigDecimal((BigInteger) value));
      case BIG_DECIMAL -> writeDecimal(key, (BigDecimal) value);
      case INTERVAL -> {
        writeLong(key, ((Interval) value).wholeDays());
        writeLong(key, ((Interval) value).microsOfDay());
      }
      case JSON -> writeText(key, Slice.of(value.toString()));
      case JSONB -> BY_VALUE.writeValue(key, ((Jsonb) value).sortKey());
      case MAP, TUPLE, BAG -> {
        List<@Nullable Object> parts = ValueComparator.parts(value);
        if (this == BY_ELEMENTS) {
          parts.forEach(part -> writeValue(key, part));
          key.putByte(0);
        } else {
          writeInt(key, parts.size());
          parts.forEach(part -> writeValue(key, part));
        }
      }
    }
  }

  /** Inverts the bytes from offset {@code from} onwards, so that they sort in descending order. */
  public static void reverse(ByteArrayBuilder key, int from) {
    byte[] bytes = key.bytes();
    for (int at = from; at < key.size(); at++) {
      bytes[at] = (byte) ~bytes[at];
    }
  }

  private void writeBytes(ByteArrayBuilder key, byte[] bytes, int from, int length) {
    if (this == BY_GROUP) {
      writeInt(key, length);
      key.put(bytes, from, length);
      return;
    }
    // Zero terminates the string, so the bytes 0 and 1 are escaped as 1 1 and 1 2.
    int plainFrom = from;
    for (int at = from; at < from + length; at++) {
      if ((bytes[at] & 0xFE) == 0) {
        key.put(bytes, plainFrom, at - plainFrom);
        key.putByte(1);
        key.putByte(bytes[at] + 1);
        plainFrom = at + 1;
      }
    }
    key.put(bytes, plainFrom, from + length - plainFrom);
    key.putByte(0);
  }

  /** Writes the sign, then the position of the decimal point, then the significant digits. */
  private void writeDecimal(ByteArrayBuilder key, BigDecimal value) {
    key.putByte(value.signum() + 1);
    if (value.signum() != 0) {
      int start = key.size();
      BigDecimal size = value.abs().stripTrailingZeros();
      writeInt(key, size.precision() - size.scale());
      key.put(Slice.of(size.scaleByPowerOfTen(size.scale()).toString()));
      key.putByte(0);
      if (value.signum() < 0) {
        reverse(key, start);
      }
    }
  }
}
