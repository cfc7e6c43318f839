package dev.duroc.cache;

import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FunctionContext;
import dev.duroc.format.FileRange;
import dev.duroc.format.ScanContext;
import dev.duroc.format.ScanSpec;
import dev.duroc.format.TextScan;
import dev.duroc.row.MutableDecimal;
import dev.duroc.row.Slice;
import java.io.Reader;
import java.util.List;
import java.util.Optional;

/** Reads text for the cache. */
public record TextCacheSource(ScanSpec spec) implements CacheSource {
  @Override
  public Reader open(
      FileRange range, List<Integer> fields, ScanContext context, FunctionContext functions) {
    int wanted =
        fields.stream()
            .mapToInt(field -> spec.columns().get(field).source().position() + 1)
            .reduce(0, Math::max);
    TextScan scan =
        new TextScan(
            new ScanSpec(spec.format(), spec.columns(), wanted), range, context, functions);
    scan.failInsteadOfWarning();
    return new TextReader(
        scan,
        spec.columns().stream().map(ScanSpec.Column::accessor).toArray(ScanSpec.Accessor[]::new));
  }

  @Override
  public boolean readsWholeRecords() {
    return spec.format() instanceof FileFormat.Table;
  }

  /**
   * A LOAD is warned of if its file's first lines do not look as it expects, so it must see them.
   */
  @Override
  public void touch(FileRange range, ScanContext context, FunctionContext functions) {
    if (range.start() > 0 || spec.format() instanceof FileFormat.TableFormat) {
      range.checkReadable(context);
      return;
    }
    try (TextScan scan = new TextScan(spec, range, context, functions)) {
      scan.next();
    }
  }

  @Override
  public Optional<String> describe(
      FileRange range, long row, ScanContext context, FunctionContext functions) {
    try (TextScan scan = new TextScan(spec, range, context, functions)) {
      for (long skipped = 0; skipped <= row; skipped++) {
        scan.next();
      }
      return scan.describeRecord();
    }
  }

  private static final class TextReader extends Reader {
    private final TextScan scan;
    private final ScanSpec.Accessor[] accessors;
    private final Slice text = new Slice();
    private final MutableDecimal decimal = new MutableDecimal();

    TextReader(TextScan scan, ScanSpec.Accessor[] accessors) {
      this.scan = scan;
      this.accessors = accessors;
    }

    @Override
    boolean next() {
      return scan.next();
    }

    @Override
    void copyTo(ColumnEncoder encoder) {
      int field = encoder.column.field();
      ScanSpec.Accessor accessor = accessors[field];
      if (accessor == ScanSpec.Accessor.INTEGER
          ? scan.readInteger(field)
          : accessor == ScanSpec.Accessor.DATE && scan.readDate(field)) {
        encoder.addLong(scan.longValue());
      } else if (accessor == ScanSpec.Accessor.DECIMAL && scan.readDecimal(field, decimal)) {
        encoder.addDecimal(decimal);
      } else if (accessor == ScanSpec.Accessor.TEXT && scan.readText(field, text)) {
        encoder.addText(text);
      } else if (accessor == ScanSpec.Accessor.DOUBLE && scan.readDouble(field)) {
        encoder.addDouble(scan.doubleValue());
      } else if (accessor == ScanSpec.Accessor.VALUE) {
        encoder.add(scan.readValue(field));
      } else {
        encoder.add(accessor == ScanSpec.Accessor.BYTES ? scan.readBytes(field) : null);
      }
    }

    @Override
    public void close() {
      scan.close();
    }
  }
}
