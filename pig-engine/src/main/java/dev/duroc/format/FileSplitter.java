package dev.duroc.format;

import com.google.common.math.LongMath;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.RowRange;
import dev.duroc.storage.fs.InputFile;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.LongStream;

/** Splits files into ranges that tasks can read independently. */
public final class FileSplitter {
  /** The first range must extend past a byte order mark. */
  private static final long MIN_RANGE_BYTES = 4;

  /**
   * The last range of a bzip2 file must contain the file's last lines, so it is longer than two
   * blocks.
   */
  private static final long MIN_LAST_BZIP2_RANGE_BYTES = 2 << 20;

  private FileSplitter() {}

  /**
   * Splits whole files into ranges of about {@code targetBytes} that together contain every record
   * once, in order. A file that is stored in blocks is also split at each block boundary.
   *
   * @param summarizer returns the {@linkplain CsvSplitBoundaries#summarize quote summary} of each
   *     of the given ranges
   */
  public static List<FileRange> of(
      List<FileRange> files,
      FileFormat format,
      long targetBytes,
      ScanContext context,
      Function<List<FileRange>, List<CsvSplitBoundaries.QuoteSummary>> summarizer) {
    List<FileRange> ranges =
        files.stream()
            .flatMap(
                it -> splitEvenly(it.file(), it.rowRange(), format, targetBytes, context).stream())
            .toList();
    List<FileRange> nonFinal = ranges.stream().filter(range -> !range.reachesEnd()).toList();
    return nonFinal.isEmpty() || multilineDelimiter(format).isEmpty()
        ? ranges
        : CsvSplitBoundaries.alignToRecords(ranges, summarizer.apply(nonFinal));
  }

  private static List<FileRange> splitEvenly(
      InputFile file, RowRange rowRange, FileFormat format, long targetBytes, ScanContext context) {
    List<FileRange> ranges = new ArrayList<>();
    long start = 0;
    boolean large = file.size() > targetBytes || file.blocks().size() > 1;
    if (large && (file.splittable() || file.isBzip2()) && isSeekable(format, rowRange)) {
      for (long splitPoint :
          splitPoints(file, rowRange, format, Math.max(MIN_RANGE_BYTES, targetBytes), context)) {
        ranges.add(
            new FileRange(file.withBlocksIn(start, splitPoint), rowRange, start, splitPoint));
        start = splitPoint;
      }
    }
    ranges.add(
        new FileRange(file.withBlocksIn(start, file.size()), rowRange, start, Long.MAX_VALUE));
    return ranges;
  }

  /**
   * Whether the byte scanner can find a file's records, so that a scan can start in the middle of
   * the file.
   */
  static boolean isSeekable(FileFormat format, RowRange rowRange) {
    return rowRange.isSeekable()
        && !(format instanceof FileFormat.Table table && !table.dialect().isStandard())
        && !(format instanceof FileFormat.Json json && !json.newlineDelimited());
  }

  private static List<Long> splitPoints(
      InputFile file, RowRange rowRange, FileFormat format, long step, ScanContext context) {
    if (file.isBzip2()) {
      // Whether a line break is inside quotes can be determined only from the text before it.
      return multilineDelimiter(format).isPresent() || rowRange.linesAbove() > 0
          ? List.of()
          : evenSplitPoints(file, 0, step)
              .filter(splitPoint -> splitPoint <= file.size() - MIN_LAST_BZIP2_RANGE_BYTES)
              .boxed()
              .toList();
    }
    return evenSplitPoints(file, firstRow(file, rowRange, format, context), step).boxed().toList();
  }

  /**
   * Returns the offset of the first data row. Titles, blank lines and a header belong to the first
   * range, however long they are.
   */
  static long firstRow(InputFile file, RowRange rowRange, FileFormat format, ScanContext context) {
    if (format instanceof FileFormat.Table) {
      return firstRecord(file, rowRange, 0, format, context);
    }
    return rowRange.linesAbove() > 0 ? firstLine(file, rowRange, 0, context) : 0;
  }

  static long firstLine(InputFile file, RowRange rowRange, long offset, ScanContext context) {
    return firstRecord(file, rowRange, offset, new FileFormat.Lines(), context);
  }

  /** Returns the format's delimiter if its quoted fields may contain line breaks, or else empty. */
  static OptionalInt multilineDelimiter(FileFormat format) {
    if (format instanceof FileFormat.Table table && table.dialect().quoted()) {
      return OptionalInt.of(table.dialect().delimiter());
    }
    return format instanceof FileFormat.ExcelCsv csv && csv.multiline()
        ? OptionalInt.of(csv.delimiter())
        : OptionalInt.empty();
  }

  private static LongStream evenSplitPoints(InputFile file, long first, long step) {
    if (file.blocks().isEmpty()) {
      return LongStream.iterate(
          first + step, splitPoint -> splitPoint < file.size(), splitPoint -> splitPoint + step);
    }
    return file.blocks().stream()
        .flatMapToLong(
            block -> {
              long bytes = block.end() - block.start();
              long pieces = LongMath.divide(bytes, step, RoundingMode.CEILING);
              return LongStream.range(0, pieces).map(i -> block.start() + i * (bytes / pieces));
            })
        .filter(splitPoint -> splitPoint >= first + MIN_RANGE_BYTES);
  }

  /**
   * Returns the start of the first record at or after an offset, or the file's size if there is
   * none.
   */
  private static long firstRecord(
      InputFile file, RowRange rowRange, long offset, FileFormat format, ScanContext context) {
    try (RecordScanner records =
        new RecordScanner(
            new FileRange(file, rowRange, offset, Long.MAX_VALUE), format, 0, context)) {
      return records.next() ? records.offset() : file.size();
    }
  }
}
