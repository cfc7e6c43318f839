package dev.duroc.cache;

import static java.util.Objects.requireNonNull;

import dev.duroc.row.MutableDecimal;
import dev.duroc.row.RowReader;
import dev.duroc.row.Slice;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column in a block of rows, which generated code reads in place. The content of
 * a null row is undefined.
 */
public final class ColumnChunk {
  /** The rows of each block but a split's last. */
  static final int BLOCK_ROWS = 2048;

  static final ColumnChunk EMPTY = new ColumnChunk(0, null, null, null, new byte[0], new int[1]);

  private final int rows;
  private final long @Nullable [] nulls;
  private final @Nullable PackedLongs numbers;
  private final @Nullable PackedLongs scales;
  private final byte[] text;
  private final int[] offsets;

  /**
   * Creates a chunk.
   *
   * @param nulls a bit for each row, unless none is null
   * @param numbers the values, the digits of decimals, or the codes of strings
   * @param offsets where each string starts in {@code text}: by code, or without codes by row
   */
  ColumnChunk(
      int rows,
      long @Nullable [] nulls,
      @Nullable PackedLongs numbers,
      @Nullable PackedLongs scales,
      byte[] text,
      int[] offsets) {
    this.rows = rows;
    this.nulls = nulls;
    this.numbers = numbers;
    this.scales = scales;
    this.text = text;
    this.offsets = offsets;
  }

  /** Returns the integer that stands for a double. These integers sort as the doubles do. */
  public static long encode(double value) {
    return flipIfNegative(Double.doubleToLongBits(value));
  }

  public int rows() {
    return rows;
  }

  public boolean isNull(int row) {
    return nulls != null && (nulls[row >>> 6] >>> row & 1) != 0;
  }

  public boolean getBoolean(int row) {
    return getLong(row) != 0;
  }

  public int getInt(int row) {
    return (int) getLong(row);
  }

  public long getLong(int row) {
    return numbers().get(row);
  }

  public float getFloat(int row) {
    return (float) getDouble(row);
  }

  public double getDouble(int row) {
    return Double.longBitsToDouble(flipIfNegative(getLong(row)));
  }

  public void readDecimal(int row, MutableDecimal target) {
    PackedLongs places = scales();
    target.set(getLong(row), (int) (places.min == places.max ? places.min : places.get(row)));
  }

  public void readText(int row, Slice target) {
    int entry = numbers == null ? row : (int) numbers.get(row);
    target.set(text, offsets[entry], offsets[entry + 1] - offsets[entry]);
  }

  /** Numbers a row's integer or code from 1, which stands for {@code least}. Null has 0. */
  public int ordinal(int row, long least) {
    return isNull(row) ? 0 : (int) (getLong(row) - least) + 1;
  }

  /** Reads a value of {@link ColumnEncoding#PACKED}. */
  public @Nullable Object unpack(int row, RowReader reader) {
    if (isNull(row)) {
      return null;
    }
    reader.start(text, offsets[numbers == null ? row : (int) numbers.get(row)]);
    return reader.readValue();
  }

  /** Returns this chunk of codes with the strings that they stand for. */
  ColumnChunk withDictionary(ColumnChunk dictionary) {
    return new ColumnChunk(rows, nulls, numbers, null, dictionary.text, dictionary.offsets);
  }

  boolean hasNulls() {
    return nulls != null;
  }

  boolean hasNumbers() {
    return numbers != null;
  }

  boolean hasScales() {
    return scales != null;
  }

  PackedLongs numbers() {
    return requireNonNull(numbers);
  }

  PackedLongs scales() {
    return requireNonNull(scales);
  }

  long bytes() {
    return 80L
        + text.length
        + (long) Integer.BYTES * offsets.length
        + (nulls == null ? 0 : (long) Long.BYTES * nulls.length)
        + (numbers == null ? 0 : numbers.bytes())
        + (scales == null ? 0 : scales.bytes());
  }

  private static long flipIfNegative(long bits) {
    return bits ^ (bits >> 63 >>> 1);
  }
}
