package dev.duroc.format.parquet;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.math.IntMath;
import dev.duroc.format.columnar.ColumnVector;
import dev.duroc.format.columnar.RandomAccessInput;
import dev.duroc.row.ByteArrays;
import java.io.IOException;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageType;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a primitive column that is not repeated. A batch never spans two pages, so its text can
 * stay in the page. A dictionary is converted once, and not for each row.
 */
final class FlatColumnDecoder implements ColumnDecoder {
  private final PrimitiveMapping mapping;
  private final boolean optional;
  private final PageStream pages;
  private final ValueDecoder values;
  private final RleDecoder levels = new RleDecoder();
  private final RleDecoder ids = new RleDecoder();
  private final int[] scratch = new int[ColumnVector.BATCH_ROWS];
  private final ColumnVector vector;
  private final ColumnVector stored;

  private @Nullable ColumnVector dictionary;
  private boolean usesDictionary;
  private int remaining;
  private boolean hadNulls;

  /** The bit at which the next level is, if they have the deprecated BIT_PACKED encoding. */
  private int packedLevel = -1;

  FlatColumnDecoder(PrimitiveMapping mapping, RandomAccessInput input) {
    this.mapping = mapping;
    this.optional = mapping.stored().isRepetition(Type.Repetition.OPTIONAL);
    this.pages = new PageStream(input);
    this.values = new ValueDecoder(mapping.stored());
    this.vector = new ColumnVector(mapping.type(), ColumnVector.BATCH_ROWS);
    this.stored = storedFor(vector);
  }

  @Override
  public void start(List<ColumnChunkMetaData> chunks, long rows) throws IOException {
    checkArgument(
        chunks.get(0).getValueCount() == rows,
        "a column has more or fewer rows than its row group");
    pages.start(chunks.get(0));
    dictionary = null;
    remaining = 0;
  }

  @Override
  public int available() throws IOException {
    while (remaining == 0) {
      pages.next();
      if (pages.header().getType() == PageType.DICTIONARY_PAGE) {
        readDictionary(pages.header().getDictionary_page_header().getNum_values());
      } else if (pages.header().getType() == PageType.DATA_PAGE_V2) {
        startPage(pages.header().getData_page_header_v2());
      } else {
        startPage(pages.header().getData_page_header());
      }
    }
    return remaining;
  }

  @Override
  public void decode(int rows) {
    int count = optional ? readNulls(rows) : rows;
    if (usesDictionary) {
      ids.read(scratch, count);
      vector.gather(requireNonNull(dictionary, "a column lacks its dictionary"), scratch, count);
    } else if (count > 0) {
      values.read(stored, count);
      convert(stored, vector, count);
    }
    if (count < rows) {
      System.arraycopy(stored.nulls, 0, vector.nulls, 0, rows);
      vector.spread(count, rows);
    }
    remaining -= rows;
  }

  @Override
  public ColumnVector vector() {
    return vector;
  }

  private void readDictionary(int count) throws IOException {
    checkArgument(
        count >= 0 && count <= (long) pages.size() * Byte.SIZE,
        "a dictionary claims %s values",
        count);
    dictionary = new ColumnVector(mapping.type(), count);
    ColumnVector entries = storedFor(dictionary);
    values.start(Encoding.PLAIN, pages.copy(), 0, pages.size(), count);
    values.read(entries, count);
    convert(entries, dictionary, count);
  }

  private void startPage(DataPageHeader page) throws IOException {
    int from = 0;
    packedLevel = -1;
    if (optional && PageStream.encoding(page.getDefinition_level_encoding()) == Encoding.RLE) {
      from = Math.addExact(Integer.BYTES, ByteArrays.getInt(pages.bytes(), 0));
      levels.start(pages.bytes(), Integer.BYTES, from, 1);
    } else if (optional) {
      packedLevel = 0;
      from = IntMath.divide(page.getNum_values(), Byte.SIZE, RoundingMode.CEILING);
    }
    startValues(PageStream.encoding(page.getEncoding()), from, page.getNum_values());
  }

  private void startPage(DataPageHeaderV2 page) throws IOException {
    int from = page.getRepetition_levels_byte_length() + page.getDefinition_levels_byte_length();
    packedLevel = -1;
    levels.start(pages.bytes(), page.getRepetition_levels_byte_length(), from, 1);
    startValues(PageStream.encoding(page.getEncoding()), from, page.getNum_values());
  }

  private void startValues(Encoding encoding, int from, int count) throws IOException {
    checkArgument(
        count >= 0 && from >= 0 && from <= pages.size(), "a page claims an impossible size");
    remaining = count;
    usesDictionary = encoding.usesDictionary() && from < pages.size();
    if (usesDictionary) {
      ids.start(pages.bytes(), from + 1, pages.size(), pages.bytes()[from]);
    } else {
      // A page of nulls may have no bytes for its values.
      values.start(
          from == pages.size() ? Encoding.PLAIN : encoding,
          pages.bytes(),
          from,
          pages.size(),
          count);
    }
  }

  /** Reads which rows are null, and returns the number of those that are not. */
  private int readNulls(int rows) {
    if (hadNulls) {
      Arrays.fill(vector.nulls, false);
    }
    hadNulls = packedLevel >= 0 || !levels.skipRun(1, rows);
    if (!hadNulls) {
      return rows;
    } else if (packedLevel < 0) {
      levels.read(scratch, rows);
    } else {
      for (int row = 0; row < rows; row++, packedLevel++) {
        scratch[row] =
            (pages.bytes()[packedLevel / Byte.SIZE] >> (7 - packedLevel % Byte.SIZE)) & 1;
      }
    }
    int count = 0;
    for (int row = 0; row < rows; row++) {
      stored.nulls[row] = scratch[row] == 0;
      count += scratch[row];
    }
    return count;
  }

  private ColumnVector storedFor(ColumnVector converted) {
    return mapping.conversion() == null
        ? converted
        : new ColumnVector(mapping.storedType(), converted.nulls.length);
  }

  private void convert(ColumnVector from, ColumnVector to, int count) {
    PrimitiveMapping.Conversion conversion = mapping.conversion();
    for (int row = 0; conversion != null && row < count; row++) {
      conversion.apply(from, to, row);
    }
  }
}
