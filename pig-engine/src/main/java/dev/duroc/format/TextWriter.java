package dev.duroc.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.row.ByteArrayBuilder;
import dev.duroc.row.Slice;
import dev.duroc.value.Bytes;
import dev.duroc.value.PigValueFormatter;
import dev.duroc.value.Tuple;
import org.jspecify.annotations.Nullable;

/**
 * Writes fields as PigStorage does: formatted as by {@link PigValueFormatter}, and never quoted.
 */
public final class TextWriter extends ByteArrayBuilder {
  private static final int FRACTION_DIGITS = 4;
  private static final long FRACTION_UNITS = 10_000;

  public void writeBoolean(boolean value) {
    writeValue(value);
  }

  public void writeInt(int value) {
    writeLong(value);
  }

  public void writeLong(long value) {
    if (value < 0) {
      writeString(Long.toString(value));
      return;
    }
    int digits = 1;
    for (long rest = value; rest >= 10; rest /= 10) {
      digits++;
    }
    writeDigits(value, digits);
  }

  public void writeFloat(float value) {
    writeValue(value);
  }

  /**
   * Formats {@code value} as {@link Double#toString} does, with a fast path for values that have
   * few digits.
   */
  public void writeDouble(double value) {
    long units = Math.round(value * FRACTION_UNITS);
    if (!(value >= 1e-3 && value < 1e7 && (double) units / FRACTION_UNITS == value)) {
      writeString(Double.toString(value));
      return;
    }
    writeLong(units / FRACTION_UNITS);
    putByte('.');
    long fraction = units % FRACTION_UNITS;
    int digits = FRACTION_DIGITS;
    for (; digits > 1 && fraction % 10 == 0; digits--) {
      fraction /= 10;
    }
    writeDigits(fraction, digits);
  }

  public void writeText(Slice text) {
    put(text);
  }

  public void writeValue(@Nullable Object value) {
    if (value instanceof Bytes bytes) {
      put(bytes.array(), 0, bytes.length());
    } else if (value != null) {
      writeString(PigValueFormatter.of(value));
    }
  }

  /** Writes a row that has no schema. */
  public void writeFields(Tuple row, int delimiter) {
    for (int i = 0; i < row.size(); i++) {
      if (i > 0) {
        putByte(delimiter);
      }
      writeValue(row.get(i));
    }
  }

  private void writeString(String text) {
    byte[] encoded = text.getBytes(UTF_8);
    put(encoded, 0, encoded.length);
  }

  private void writeDigits(long value, int digits) {
    int start = extend(digits);
    byte[] bytes = bytes();
    long rest = value;
    for (int at = start + digits - 1; at >= start; at--, rest /= 10) {
      bytes[at] = (byte) ('0' + rest % 10);
    }
  }
}
