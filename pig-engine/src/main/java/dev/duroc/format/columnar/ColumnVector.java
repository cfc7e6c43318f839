package dev.duroc.format.columnar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.duroc.row.ByteArrayBuilder;
import dev.duroc.row.MutableDecimal;
import dev.duroc.row.Slice;
import dev.duroc.sqltype.DataType;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column for a batch of rows. Decoders fill its arrays directly, and generated
 * code reads it a row at a time. The content of a null row is undefined.
 */
public final class ColumnVector {
  /** The most rows in a batch. The vectors of a few columns then fit in the processor's cache. */
  public static final int BATCH_ROWS = 2048;

  public static final int MAX_LONG_DIGITS = 18;

  /** Which arrays hold the values. */
  public enum Layout {
    /** Booleans, integers, dates, times, and the digits of short decimals. */
    LONGS,
    DOUBLES,
    /** Ranges of one array of UTF-8. */
    TEXT,
    OBJECTS;

    static Layout of(DataType type) {
      return switch (type.kind()) {
        case BOOLEAN, SMALLINT, INTEGER, BIGINT, DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> LONGS;
        case DECIMAL ->
            type.precision() > 0 && type.precision() <= MAX_LONG_DIGITS ? LONGS : OBJECTS;
        case REAL, DOUBLE -> DOUBLES;
        case TEXT -> TEXT;
        default -> OBJECTS;
      };
    }
  }

  public final DataType type;
  public final Layout layout;
  public final boolean[] nulls;
  public final long[] longs;
  public final double[] doubles;
  public final int[] starts;
  public final int[] lengths;
  public final @Nullable Object[] objects;
  public byte[] text = {};

  private final int scale;
  private final ByteArrayBuilder appended = new ByteArrayBuilder();

  public ColumnVector(DataType type, int capacity) {
    this.type = type;
    this.layout = Layout.of(type);
    this.scale = type.scale();
    this.nulls = new boolean[capacity];
    this.longs = new long[layout == Layout.LONGS ? capacity : 0];
    this.doubles = new double[layout == Layout.DOUBLES ? capacity : 0];
    this.starts = new int[layout == Layout.TEXT ? capacity : 0];
    this.lengths = new int[starts.length];
    this.objects = new Object[layout == Layout.OBJECTS ? capacity : 0];
  }

  public boolean isNull(int row) {
    return nulls[row];
  }

  public boolean getBoolean(int row) {
    return longs[row] != 0;
  }

  public int getInt(int row) {
    return (int) longs[row];
  }

  public long getLong(int row) {
    return longs[row];
  }

  public float getFloat(int row) {
    return (float) doubles[row];
  }

  public double getDouble(int row) {
    return doubles[row];
  }

  /** Points a slice at a row's text, and returns whether the row is null. */
  public boolean readText(int row, Slice target) {
    target.set(text, starts[row], lengths[row]);
    return nulls[row];
  }

  /** Sets a number to a row's decimal, and returns whether the row is null. */
  public boolean readDecimal(int row, MutableDecimal target) {
    if (layout == Layout.LONGS) {
      target.set(longs[row], scale);
    } else if (!nulls[row]) {
      target.set((BigDecimal) requireNonNull(objects[row]));
    }
    return nulls[row];
  }

  /** Returns a value as {@link dev.duroc.algebra.PhysicalType} represents it. */
  public @Nullable Object get(int row) {
    if (nulls[row] || layout == Layout.OBJECTS) {
      return nulls[row] ? null : objects[row];
    }
    return switch (type.kind()) {
      case BOOLEAN -> getBoolean(row);
      case SMALLINT, INTEGER, DATE -> getInt(row);
      case DECIMAL -> BigDecimal.valueOf(longs[row], scale);
      case REAL -> getFloat(row);
      case DOUBLE -> doubles[row];
      case TEXT -> new String(text, starts[row], lengths[row], UTF_8);
      default -> longs[row];
    };
  }

  /** The inverse of {@link #get}. Text is appended to what was set since {@link #clearText}. */
  public void set(int row, @Nullable Object value) {
    nulls[row] = value == null;
    if (layout == Layout.OBJECTS) {
      objects[row] = value;
    } else if (value instanceof String string) {
      byte[] encoded = string.getBytes(UTF_8);
      appendText(row, encoded, 0, encoded.length);
    } else if (value instanceof Boolean bool) {
      longs[row] = bool ? 1 : 0;
    } else if (value instanceof BigDecimal decimal) {
      longs[row] = decimal.setScale(scale).unscaledValue().longValueExact();
    } else if (value instanceof Number number && layout == Layout.DOUBLES) {
      doubles[row] = number.doubleValue();
    } else if (value instanceof Number number) {
      longs[row] = number.longValue();
    }
  }

  public void clearText() {
    appended.clear();
  }

  public void appendText(int row, byte[] source, int from, int length) {
    starts[row] = appended.size();
    lengths[row] = length;
    appended.put(source, from, length);
    text = appended.bytes();
  }

  /** Sets the first rows to those of a dictionary that has this vector's layout. */
  public void gather(ColumnVector dictionary, int[] ids, int count) {
    switch (layout) {
      case LONGS -> {
        for (int row = 0; row < count; row++) {
          longs[row] = dictionary.longs[ids[row]];
        }
      }
      case DOUBLES -> {
        for (int row = 0; row < count; row++) {
          doubles[row] = dictionary.doubles[ids[row]];
        }
      }
      case TEXT -> {
        text = dictionary.text;
        for (int row = 0; row < count; row++) {
          starts[row] = dictionary.starts[ids[row]];
          lengths[row] = dictionary.lengths[ids[row]];
        }
      }
      case OBJECTS -> {
        for (int row = 0; row < count; row++) {
          objects[row] = dictionary.objects[ids[row]];
        }
      }
    }
  }

  /** Moves the first {@code values} values to the rows, of {@code rows}, that are not null. */
  public void spread(int values, int rows) {
    for (int row = rows - 1, value = values - 1; value >= 0 && row > value; row--) {
      if (!nulls[row]) {
        switch (layout) {
          case LONGS -> longs[row] = longs[value];
          case DOUBLES -> doubles[row] = doubles[value];
          case TEXT -> {
            starts[row] = starts[value];
            lengths[row] = lengths[value];
          }
          case OBJECTS -> objects[row] = objects[value];
        }
        value--;
      }
    }
  }
}
