package dev.duroc.cache;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.FunctionContext;
import dev.duroc.format.FileRange;
import dev.duroc.format.ScanContext;
import dev.duroc.format.binary.BinaryScan;
import dev.duroc.format.binary.BinaryScanSpec;
import dev.duroc.format.columnar.ColumnVector;
import dev.duroc.row.MutableDecimal;
import dev.duroc.row.Slice;
import java.io.Reader;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Reads Parquet, ORC and Avro for the cache.
 *
 * @param fields the field of the scan that each of the columns of {@code spec} is
 */
public record BinaryCacheSource(BinaryScanSpec spec, ImmutableList<Integer> fields)
    implements CacheSource {
  @Override
  public Reader open(
      FileRange range, List<Integer> wanted, ScanContext context, FunctionContext functions) {
    ImmutableList<BinaryScanSpec.Column> columns =
        wanted.stream()
            .map(field -> spec.columns().get(fields.indexOf(field)))
            .collect(toImmutableList());
    return new VectorReader(
        new BinaryScan(
            new BinaryScanSpec(spec.format(), spec.logicalTypes(), columns),
            range,
            context,
            functions.sqlClock()),
        IntStream.rangeClosed(0, wanted.stream().reduce(0, Math::max))
            .map(wanted::indexOf)
            .toArray());
  }

  @Override
  public Optional<String> describe(
      FileRange range, long row, ScanContext context, FunctionContext functions) {
    return Optional.of(BinaryScan.describeRowOf(range));
  }

  private static final class VectorReader extends Reader {
    private final BinaryScan scan;
    private final int[] vectorOfField;
    private final Slice text = new Slice();
    private final MutableDecimal decimal = new MutableDecimal();
    private int row;

    VectorReader(BinaryScan scan, int[] vectorOfField) {
      this.scan = scan;
      this.vectorOfField = vectorOfField;
    }

    @Override
    boolean next() {
      if (++row < scan.size()) {
        return true;
      }
      row = 0;
      return scan.next();
    }

    @Override
    void copyTo(ColumnEncoder encoder) {
      ColumnVector vector = scan.vector(vectorOfField[encoder.column.field()]);
      ColumnEncoding encoding = encoder.column.encoding();
      if (vector.isNull(row) || vector.layout == ColumnVector.Layout.OBJECTS) {
        encoder.add(vector.get(row));
      } else if (encoding == ColumnEncoding.LONGS) {
        encoder.addLong(vector.getLong(row));
      } else if (encoding == ColumnEncoding.DOUBLES) {
        encoder.addDouble(vector.getDouble(row));
      } else if (encoding == ColumnEncoding.DECIMALS) {
        vector.readDecimal(row, decimal);
        encoder.addDecimal(decimal);
      } else if (encoding == ColumnEncoding.TEXT) {
        vector.readText(row, text);
        encoder.addText(text);
      } else {
        encoder.add(vector.get(row));
      }
    }

    @Override
    public void close() {
      scan.close();
    }
  }
}
