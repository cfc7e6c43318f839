package dev.duroc.format.parquet;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.format.columnar.ColumnVector;
import dev.duroc.row.ByteArrays;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Decodes the values of a page that has no dictionary, as they are stored. */
final class ValueDecoder {
  private static final int INT96_BYTES = 12;

  private final PrimitiveType type;
  private byte[] page = {};
  private int position;
  private int end;

  /** The library's reader, for any encoding but PLAIN, and for booleans. */
  private @Nullable ValuesReader reader;

  ValueDecoder(PrimitiveType type) {
    this.type = type;
  }

  void start(Encoding encoding, byte[] bytes, int from, int to, int count) throws IOException {
    page = bytes;
    position = from;
    end = to;
    reader = null;
    if (encoding != Encoding.PLAIN || type.getPrimitiveTypeName() == PrimitiveTypeName.BOOLEAN) {
      reader =
          encoding.getValuesReader(
              new ColumnDescriptor(new String[] {type.getName()}, type, 0, 1), ValuesType.VALUES);
      reader.initFromPage(
          count, ByteBufferInputStream.wrap(ByteBuffer.wrap(bytes, from, to - from)));
    }
  }

  /** Decodes into the first rows of a vector that has the layout of the stored type. */
  void read(ColumnVector vector, int count) {
    if (reader != null) {
      read(reader, vector, count);
      return;
    }
    ByteBuffer bytes = ByteBuffer.wrap(page, position, end - position).order(LITTLE_ENDIAN);
    switch (type.getPrimitiveTypeName()) {
      case INT32 -> {
        int from = take(count, Integer.BYTES);
        for (int i = 0; i < count; i++) {
          vector.longs[i] = ByteArrays.getInt(page, from + i * Integer.BYTES);
        }
      }
      case FLOAT -> {
        int from = take(count, Float.BYTES);
        for (int i = 0; i < count; i++) {
          vector.doubles[i] = Float.intBitsToFloat(ByteArrays.getInt(page, from + i * Float.BYTES));
        }
      }
      case INT64 -> {
        take(count, Long.BYTES);
        bytes.asLongBuffer().get(vector.longs, 0, count);
      }
      case DOUBLE -> {
        take(count, Double.BYTES);
        bytes.asDoubleBuffer().get(vector.doubles, 0, count);
      }
      default -> readBytes(vector, count);
    }
  }

  private void readBytes(ColumnVector vector, int count) {
    boolean fixed = type.getPrimitiveTypeName() != PrimitiveTypeName.BINARY;
    int width =
        type.getPrimitiveTypeName() == PrimitiveTypeName.INT96 ? INT96_BYTES : type.getTypeLength();
    vector.text = page;
    for (int i = 0; i < count; i++) {
      int length = fixed ? width : ByteArrays.getInt(page, take(1, Integer.BYTES));
      vector.starts[i] = take(1, length);
      vector.lengths[i] = length;
    }
  }

  /** Moves past some values, and returns where they start. */
  @CanIgnoreReturnValue
  private int take(int count, int width) {
    checkArgument(width >= 0 && (long) count * width <= end - position, "a page ends too soon");
    int from = position;
    position += count * width;
    return from;
  }

  private void read(ValuesReader values, ColumnVector vector, int count) {
    vector.clearText();
    for (int i = 0; i < count; i++) {
      switch (type.getPrimitiveTypeName()) {
        case BOOLEAN -> vector.longs[i] = values.readBoolean() ? 1 : 0;
        case INT32 -> vector.longs[i] = values.readInteger();
        case INT64 -> vector.longs[i] = values.readLong();
        case FLOAT -> vector.doubles[i] = values.readFloat();
        case DOUBLE -> vector.doubles[i] = values.readDouble();
        default -> {
          Binary value = values.readBytes();
          vector.appendText(i, value.getBytesUnsafe(), 0, value.length());
        }
      }
    }
  }
}
