package dev.duroc.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.duroc.format.columnar.ColumnVector;
import dev.duroc.sqltype.DataType;
import dev.duroc.sqltype.DataType.Kind;
import java.util.function.Consumer;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/**
 * How the stored values of a primitive column become values of its type.
 *
 * @param conversion null if they need none
 * @param keepsOrder whether the stored minimum and maximum convert to those of the values
 */
record PrimitiveMapping(
    PrimitiveType stored, DataType type, @Nullable Conversion conversion, boolean keepsOrder) {
  /** Converts one row, from a vector of {@link #storedType}. */
  interface Conversion {
    void apply(ColumnVector from, ColumnVector to, int row);
  }

  /** A type whose vector holds the values as they are stored. Bytes are held as text is. */
  DataType storedType() {
    return DataType.of(
        switch (stored.getPrimitiveTypeName()) {
          case BOOLEAN, INT32, INT64 -> Kind.BIGINT;
          case FLOAT, DOUBLE -> Kind.DOUBLE;
          case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> Kind.TEXT;
        });
  }

  /** Converts one value, as the library gives it. */
  Object valueOf(Object value) {
    return new ValueConverter().apply(value);
  }

  Converter converter(Consumer<Object> parent) {
    ValueConverter values = new ValueConverter();
    return new PrimitiveConverter() {
      @Override
      public void addBinary(Binary value) {
        parent.accept(values.apply(value));
      }

      @Override
      public void addBoolean(boolean value) {
        parent.accept(value);
      }

      @Override
      public void addDouble(double value) {
        parent.accept(value);
      }

      @Override
      public void addFloat(float value) {
        parent.accept(value);
      }

      @Override
      public void addInt(int value) {
        addLong(value);
      }

      @Override
      public void addLong(long value) {
        parent.accept(values.apply(value));
      }
    };
  }

  /** Runs the conversion on vectors of one row. */
  private final class ValueConverter {
    private final ColumnVector to = new ColumnVector(type, 1);
    private final ColumnVector from = conversion == null ? to : new ColumnVector(storedType(), 1);

    Object apply(Object value) {
      if (value instanceof Binary bytes) {
        from.text = bytes.getBytesUnsafe();
        from.lengths[0] = bytes.length();
      } else {
        from.set(0, value);
      }
      if (conversion != null) {
        conversion.apply(from, to, 0);
      }
      return requireNonNull(to.get(0));
    }
  }
}
