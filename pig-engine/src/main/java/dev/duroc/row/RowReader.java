package dev.duroc.row;

import dev.duroc.value.Bag;
import dev.duroc.value.Bytes;
import dev.duroc.value.Interval;
import dev.duroc.value.JsonObjectTuple;
import dev.duroc.value.JsonText;
import dev.duroc.value.Jsonb;
import dev.duroc.value.RuntimeType;
import dev.duroc.value.Tuple;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;
import org.jspecify.annotations.Nullable;

/** Unpacks what a {@link RowWriter} wrote. Before a typed read, call {@link #skipIfNull}. */
public final class RowReader {
  private final Slice scratch = new Slice();
  private byte[] bytes = new byte[0];
  private int position;

  /** Reads a row that is one int or long, and not null. */
  public static long onlyInteger(Slice row) {
    return row.length() == 1 + Integer.BYTES
        ? ByteArrays.getInt(row.bytes(), row.from() + 1)
        : ByteArrays.getLong(row.bytes(), row.from() + 1);
  }

  public void start(Slice row) {
    start(row.bytes(), row.from());
  }

  public void start(byte[] source, int from) {
    if (bytes != source) {
      bytes = source;
    }
    position = from;
  }

  /** The offset of the next field. */
  public int position() {
    return position;
  }

  public boolean isAtEndOfArray() {
    return position == bytes.length;
  }

  /** Returns whether the next field is null, and skips it if so. */
  public boolean skipIfNull() {
    boolean isNull = bytes[position] == 0;
    if (isNull) {
      position++;
    }
    return isNull;
  }

  public boolean readBoolean() {
    return bytes[position++] == 2;
  }

  public int readInt() {
    position++;
    return getInt();
  }

  public long readLong() {
    position++;
    return getLong();
  }

  public float readFloat() {
    return Float.intBitsToFloat(readInt());
  }

  public double readDouble() {
    return Double.longBitsToDouble(readLong());
  }

  /** Points {@code text} at the next field, without copying it. */
  public void readText(Slice text) {
    int length = readCount() - 1;
    text.set(bytes, position, length);
    position += length;
  }

  public void readDecimal(MutableDecimal value) {
    int scale = readInt();
    if (readBoolean()) {
      value.set(getLong(), scale);
    } else {
      value.set(new BigDecimal(new BigInteger(readArray()), scale));
    }
  }

  public @Nullable Object readValue() {
    return switch (RuntimeType.withTag(bytes[position++])) {
      case NULL -> null;
      case BOOLEAN -> readBoolean();
      case INT -> getInt();
      case LONG -> getLong();
      case FLOAT -> Float.intBitsToFloat(getInt());
      case DOUBLE -> Double.longBitsToDouble(getLong());
      case DATETIME -> new DateTime(getLong(), DateTimeZone.forID(readString()));
      case BYTES -> new Bytes(readArray());
      case TEXT -> readString();
      case BIG_INTEGER -> new BigInteger(readArray());
      case BIG_DECIMAL -> readBigDecimal();
      case INTERVAL -> new Interval(getInt(), getInt(), getLong());
      case JSON -> new JsonText(readString());
      case JSONB -> Jsonb.parse(readString());
      case MAP -> readMap();
      case TUPLE -> readTuple();
      case BAG -> readBag();
    };
  }

  public Tuple readTuple() {
    int count = readCount();
    @Nullable Object[] fields = new Object[count >> 1];
    for (int i = 0; i < fields.length; i++) {
      fields[i] = readValue();
    }
    return (count & 1) == 0
        ? new Tuple(fields)
        : new JsonObjectTuple(fields, new JsonText(readString()));
  }

  private Bag readBag() {
    List<Tuple> tuples = new ArrayList<>();
    for (long left = getLong(); left > 0; left--) {
      tuples.add(readTuple());
    }
    return Bag.of(tuples);
  }

  private Map<?, ?> readMap() {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int left = readCount(); left > 0; left--) {
      map.put(readValue(), readValue());
    }
    return map;
  }

  private BigDecimal readBigDecimal() {
    int scale = getInt();
    return readBoolean()
        ? BigDecimal.valueOf(getLong(), scale)
        : new BigDecimal(new BigInteger(readArray()), scale);
  }

  private String readString() {
    readText(scratch);
    return scratch.toString();
  }

  private byte[] readArray() {
    readText(scratch);
    return Arrays.copyOfRange(bytes, scratch.from(), position);
  }

  private int getInt() {
    position += Integer.BYTES;
    return ByteArrays.getInt(bytes, position - Integer.BYTES);
  }

  private long getLong() {
    position += Long.BYTES;
    return ByteArrays.getLong(bytes, position - Long.BYTES);
  }

  private int readCount() {
    int count = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[position++];
      count |= (next & 0x7F) << shift;
      if (next >= 0) {
        return count;
      }
    }
  }
}
