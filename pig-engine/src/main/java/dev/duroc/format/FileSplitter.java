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

/** Cuts a file into ranges that tasks can read independently. */
public final class FileSplitter {
  /** The first range must reach past a byte order mark. */
  private static final long SHORTEST = 4;

  /** The last range of a bzip2 file must hold its last lines, so it is longer than two blocks. */
  private static final long LAST_BZIP2_BYTES = 2 << 20;

  private FileSplitter() {}

  /**
   * Cuts whole files into ranges of about {@code targetBytes} that together hold every record once,
   * in order. A file that has blocks is cut where each of them ends too.
   *
   * @param surveyor gives the {@linkplain CsvSplitBoundaries#survey survey} of each of some ranges
   */
  public static List<FileRange> of(
      List<FileRange> files,
      FileFormat format,
      long targetBytes,
      ScanContext context,
      Function<List<FileRange>, List<CsvSplitBoundaries.Survey>> surveyor) {
    List<FileRange> ranges =
        files.stream()
            .flatMap(it -> evenly(it.file(), it.rowRange(), format, targetBytes, context).stream())
            .toList();
    List<FileRange> cutShort = ranges.stream().filter(range -> !range.reachesEnd()).toList();
    return cutShort.isEmpty() || delimiterAmidQuotes(format).isEmpty()
        ? ranges
        : CsvSplitBoundaries.mend(ranges, surveyor.apply(cutShort));
  }

  private static List<FileRange> evenly(
      InputFile file, RowRange rowRange, FileFormat format, long targetBytes, ScanContext context) {
    List<FileRange> ranges = new ArrayList<>();
    long start = 0;
    boolean large = file.size() > targetBytes || file.blocks().size() > 1;
    if (large && (file.splittable() || file.isBzip2()) && isSeekable(format, rowRange)) {
      for (long cut : cuts(file, rowRange, format, Math.max(SHORTEST, targetBytes), context)) {
        ranges.add(new FileRange(file.withBlocksIn(start, cut), rowRange, start, cut));
        start = cut;
      }
    }
    ranges.add(
        new FileRange(file.withBlocksIn(start, file.size()), rowRange, start, Long.MAX_VALUE));
    return ranges;
  }

  /** Whether the byte scanner can find a file's records, and so start in the middle of it. */
  static boolean isSeekable(FileFormat format, RowRange rowRange) {
    return rowRange.isSeekable()
        && !(format instanceof FileFormat.Table table && !table.dialect().isStandard())
        && !(format instanceof FileFormat.Json json && !json.linewise());
  }

  private static List<Long> cuts(
      InputFile file, RowRange rowRange, FileFormat format, long step, ScanContext context) {
    if (file.isBzip2()) {
      // Only the text before a line break can tell whether it is inside quotes.
      return delimiterAmidQuotes(format).isPresent() || rowRange.linesAbove() > 0
          ? List.of()
          : evenCuts(file, 0, step)
              .filter(cut -> cut <= file.size() - LAST_BZIP2_BYTES)
              .boxed()
              .toList();
    }
    return evenCuts(file, firstRow(file, rowRange, format, context), step).boxed().toList();
  }

  /** Titles, blank lines and a header belong to the first range, however long they are. */
  static long firstRow(InputFile file, RowRange rowRange, FileFormat format, ScanContext context) {
    if (format instanceof FileFormat.Table) {
      return firstRecord(file, rowRange, 0, format, context);
    }
    return rowRange.linesAbove() > 0 ? firstLine(file, rowRange, 0, context) : 0;
  }

  static long firstLine(InputFile file, RowRange rowRange, long offset, ScanContext context) {
    return firstRecord(file, rowRange, offset, new FileFormat.Lines(), context);
  }

  /** The delimiter of a format in which quotes may hold line breaks. */
  static OptionalInt delimiterAmidQuotes(FileFormat format) {
    if (format instanceof FileFormat.Table table && table.dialect().quoted()) {
      return OptionalInt.of(table.dialect().delimiter());
    }
    return format instanceof FileFormat.ExcelCsv csv && csv.multiline()
        ? OptionalInt.of(csv.delimiter())
        : OptionalInt.empty();
  }

  private static LongStream evenCuts(InputFile file, long first, long step) {
    if (file.blocks().isEmpty()) {
      return LongStream.iterate(first + step, cut -> cut < file.size(), cut -> cut + step);
    }
    return file.blocks().stream()
        .flatMapToLong(
            block -> {
              long bytes = block.end() - block.start();
              long pieces = LongMath.divide(bytes, step, RoundingMode.CEILING);
              return LongStream.range(0, pieces).map(i -> block.start() + i * (bytes / pieces));
            })
        .filter(cut -> cut >= first + SHORTEST);
  }

  /** Where the first record at or after an offset starts, or else the file's size. */
  private static long firstRecord(
      InputFile file, RowRange rowRange, long offset, FileFormat format, ScanContext context) {
    try (RecordScanner records =
        new RecordScanner(
            new FileRange(file, rowRange, offset, Long.MAX_VALUE), format, 0, context)) {
      return records.next() ? records.offset() : file.size();
    }
  }
}
