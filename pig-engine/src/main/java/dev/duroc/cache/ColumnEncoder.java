package dev.duroc.cache;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.row.KeyHashTable;
import dev.duroc.row.MutableDecimal;
import dev.duroc.row.RowWriter;
import dev.duroc.row.Slice;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@link CachedColumn}. Add a value for each row, and call {@link #endBlock} after each
 * block.
 */
final class ColumnEncoder {
  /** A dictionary is given up once it exceeds this size and a quarter of the rows. */
  private static final int MIN_DICTIONARY_LIMIT = ColumnChunk.BLOCK_ROWS / 2;

  private static final int MAX_DICTIONARY_ENTRIES = 1 << 16;
  private static final int MAX_DICTIONARY_BYTES = 4 << 20;

  /** Long text costs little more to scan in its file than in memory. */
  private static final int MAX_BLOCK_BYTES = 4 << 20;

  private static final int BUFFER_BYTES = 4 * Long.BYTES * ColumnChunk.BLOCK_ROWS;
  private static final byte[] NO_TEXT = {};
  private static final int[] NO_OFFSETS = {};

  final CachedScanSpec.Column column;

  private final List<ColumnChunk> chunks = new ArrayList<>();
  private final long[] numbers = new long[ColumnChunk.BLOCK_ROWS];
  private final long[] scales;
  private final int[] offsets;
  private final RowWriter text = new RowWriter();
  private final MutableDecimal decimal = new MutableDecimal();
  private final KeyHashTable dictionary = new KeyHashTable();
  private long @Nullable [] nulls;
  private int rows;

  /** The number of the first chunks, which have codes. */
  private int codedChunks;

  private long chunkBytes;

  ColumnEncoder(CachedScanSpec.Column column) {
    this.column = column;
    this.scales = new long[column.encoding() == ColumnEncoding.DECIMALS ? numbers.length : 0];
    this.offsets = new int[holdsBytes() ? numbers.length + 1 : 0];
  }

  void addNull() {
    if (nulls == null) {
      nulls = new long[ColumnChunk.BLOCK_ROWS / Long.SIZE];
    }
    nulls[rows >>> 6] |= 1L << rows;
    if (holdsBytes()) {
      offsets[rows + 1] = text.size();
    }
    rows++;
  }

  void addLong(long value) {
    numbers[rows++] = value;
  }

  void addDouble(double value) {
    addLong(ColumnChunk.encode(value));
  }

  void addDecimal(MutableDecimal value) {
    if (!value.fitsLong()) {
      throw Diagnostic.unsupported("caching a decimal of so many digits").toException();
    }
    scales[rows] = value.scale();
    addLong(value.unscaled());
  }

  void addText(Slice value) {
    checkRoom(value.length());
    text.put(value);
    offsets[++rows] = text.size();
  }

  /** Adds a value as {@link dev.duroc.algebra.PhysicalType} represents it. */
  void add(@Nullable Object value) {
    if (value == null) {
      addNull();
      return;
    }
    switch (column.encoding()) {
      case LONGS ->
          addLong(value instanceof Boolean bool ? (bool ? 1 : 0) : ((Number) value).longValue());
      case DOUBLES -> addDouble(((Number) value).doubleValue());
      case DECIMALS -> addDecimal(decimal.set((BigDecimal) value));
      case TEXT -> addText(Slice.of((String) value));
      case PACKED -> {
        text.writeValue(value);
        checkRoom(0);
        offsets[++rows] = text.size();
      }
    }
  }

  void endBlock() {
    ColumnChunk chunk;
    if (!holdsBytes()) {
      chunk =
          new ColumnChunk(
              rows,
              nulls,
              pack(numbers),
              scales.length == 0 ? null : pack(scales),
              NO_TEXT,
              NO_OFFSETS);
    } else if (!lacksDictionary() && assignCodes()) {
      codedChunks++;
      chunk =
          new ColumnChunk(rows, nulls, new PackedLongs(numbers, rows), null, NO_TEXT, NO_OFFSETS);
    } else {
      chunk =
          new ColumnChunk(
              rows, nulls, null, null, text.toArray(), Arrays.copyOf(offsets, rows + 1));
    }
    chunks.add(chunk);
    chunkBytes += chunk.bytes();
    rows = 0;
    nulls = null;
    text.clear();
  }

  /** Whether strings have turned out to repeat too little for a dictionary. */
  boolean lacksDictionary() {
    return holdsBytes() && codedChunks < chunks.size();
  }

  /** The size of the blocks that have ended. */
  long bytes() {
    return chunkBytes
        + (codedChunks == 0 ? 0 : dictionary.keyBytes() + (long) Integer.BYTES * dictionary.size());
  }

  /**
   * The memory that the encoder may take before its next block has ended. Buffers double as they
   * grow.
   */
  long peakBytes() {
    return bytes()
        + BUFFER_BYTES
        + 4L * text.size()
        + 2L * dictionary.keyBytes()
        + 48L * dictionary.size();
  }

  CachedColumn finish(ImmutableList<Diagnostic> warnings) {
    ColumnChunk entries = codedChunks == 0 ? ColumnChunk.EMPTY : dictionaryChunk();
    for (int i = 0; i < codedChunks; i++) {
      chunks.set(i, chunks.get(i).withDictionary(entries));
    }
    return new CachedColumn(
        ImmutableList.copyOf(chunks),
        entries,
        chunks.stream().anyMatch(ColumnChunk::hasNulls),
        warnings,
        bytes());
  }

  private void checkRoom(int more) {
    if (text.size() + more > MAX_BLOCK_BYTES) {
      throw Diagnostic.unsupported("caching values that are so long").toException();
    }
  }

  private boolean holdsBytes() {
    return column.encoding() == ColumnEncoding.TEXT || column.encoding() == ColumnEncoding.PACKED;
  }

  private boolean isNull(int row) {
    return nulls != null && (nulls[row >>> 6] >>> row & 1) != 0;
  }

  /** A null row is given another row's number, so that it does not widen the range. */
  private PackedLongs pack(long[] values) {
    if (nulls != null) {
      long filler =
          values[IntStream.range(0, rows).filter(row -> !isNull(row)).findFirst().orElse(0)];
      for (int row = 0; row < rows; row++) {
        values[row] = isNull(row) ? filler : values[row];
      }
    }
    return new PackedLongs(values, rows);
  }

  /** Returns whether the dictionary is still worth having with this block's strings in it. */
  private boolean assignCodes() {
    Slice value = new Slice();
    for (int row = 0; row < rows; row++) {
      value.set(text.bytes(), offsets[row], offsets[row + 1] - offsets[row]);
      numbers[row] = isNull(row) ? 0 : 1 + dictionary.numberOf(value);
    }
    long allRows = (long) chunks.size() * ColumnChunk.BLOCK_ROWS + rows;
    return dictionary.keyBytes() <= MAX_DICTIONARY_BYTES
        && dictionary.size()
            <= Math.min(MAX_DICTIONARY_ENTRIES, Math.max(MIN_DICTIONARY_LIMIT, allRows / 4));
  }

  private ColumnChunk dictionaryChunk() {
    int entries = 1 + dictionary.size();
    int[] starts = new int[entries + 1];
    long[] onlyFirstIsNull = new long[entries / Long.SIZE + 1];
    onlyFirstIsNull[0] = 1;
    Slice value = new Slice();
    for (int code = 1; code < entries; code++) {
      dictionary.read(code - 1, value);
      text.put(value);
      starts[code + 1] = text.size();
    }
    return new ColumnChunk(entries, onlyFirstIsNull, null, null, text.toArray(), starts);
  }
}
