package dev.duroc.cache;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.FunctionContext;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.format.BadValueCollector;
import dev.duroc.format.FileRange;
import dev.duroc.format.ScanContext;
import dev.duroc.storage.fs.InputFiles;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Reads columns of one split into memory. It reads every value, though a query may not, so it
 * reports nothing: a column that has a bad value is left to scans of the file.
 */
final class ColumnLoader implements ScanContext {
  /** Learns of a load's progress. */
  interface Listener {
    /** Returns whether the columns may take this many more bytes. */
    boolean reserve(long bytes);

    /** Notes that a column cannot be cached. */
    void reject(CachedScanSpec.Column column, DurocException cause);
  }

  private static final int ROWS_BETWEEN_RESERVATIONS = 128;

  private final ScanContext context;
  private final Listener listener;
  private final BadValueCollector problems = new BadValueCollector();
  private final List<CachedScanSpec.Column> needed;
  private ColumnEncoder[] encoders;
  private long reserved;

  /**
   * Of the {@code optional} columns it keeps those that turn out compact and free of bad values.
   */
  ColumnLoader(
      List<CachedScanSpec.Column> needed,
      List<CachedScanSpec.Column> optional,
      ScanContext context,
      Listener listener) {
    this.needed = needed;
    this.context = context;
    this.listener = listener;
    this.encoders =
        Stream.concat(needed.stream(), optional.stream())
            .map(ColumnEncoder::new)
            .toArray(ColumnEncoder[]::new);
  }

  /** Returns nothing unless all the needed columns have been read. Throws if a record cannot be. */
  Map<CachedScanSpec.Column, CachedColumn> load(
      CacheSource source, FileRange range, FunctionContext functions) {
    List<Integer> fields =
        Arrays.stream(encoders)
            .map(encoder -> encoder.column.field())
            .filter(field -> field >= 0)
            .toList();
    try (CacheSource.Reader reader = source.open(range.ofExactVersion(), fields, this, functions)) {
      for (int rows = ColumnChunk.BLOCK_ROWS; rows == ColumnChunk.BLOCK_ROWS; ) {
        rows = readBlock(reader);
        if (rows < 0 || (rows > 0 && !endBlock())) {
          return Map.of();
        }
      }
    }
    ImmutableList<Diagnostic> warnings =
        problems.takeWarnings(this).stream()
            .map(warning -> warning.at(Span.NOWHERE))
            .collect(toImmutableList());
    return Arrays.stream(encoders)
        .collect(toMap(encoder -> encoder.column, encoder -> encoder.finish(warnings)));
  }

  /** Returns the number of rows, or -1 if a needed column has a bad value or there is no room. */
  private int readBlock(CacheSource.Reader reader) {
    int rows = 0;
    for (; rows < ColumnChunk.BLOCK_ROWS && reader.next(); rows++) {
      if (rows % ROWS_BETWEEN_RESERVATIONS == 0 && !reserve()) {
        return -1;
      }
      for (ColumnEncoder encoder : encoders) {
        try {
          if (encoder.column.field() < 0) {
            encoder.addLong(0);
          } else {
            reader.copyTo(encoder);
          }
        } catch (DurocException e) {
          checkCancelled();
          listener.reject(encoder.column, e);
          if (needed.contains(encoder.column)) {
            return -1;
          }
          drop(encoder::equals);
        }
      }
    }
    return rows;
  }

  private boolean endBlock() {
    Arrays.stream(encoders).forEach(ColumnEncoder::endBlock);
    drop(encoder -> encoder.lacksDictionary() && !needed.contains(encoder.column));
    return reserve();
  }

  private boolean reserve() {
    long more = -reserved;
    for (ColumnEncoder encoder : encoders) {
      more += encoder.peakBytes();
    }
    reserved += Math.max(0, more);
    return more <= 0 || listener.reserve(more);
  }

  private void drop(Predicate<ColumnEncoder> unwanted) {
    encoders = Arrays.stream(encoders).filter(unwanted.negate()).toArray(ColumnEncoder[]::new);
  }

  @Override
  public InputFiles inputs() {
    return context.inputs();
  }

  @Override
  public BadValueCollector badValues() {
    return problems;
  }

  @Override
  public void checkCancelled() {
    context.checkCancelled();
  }
}
