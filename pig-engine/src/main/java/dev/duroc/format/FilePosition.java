package dev.duroc.format;

import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.RowRange;
import dev.duroc.storage.fs.InputFile;
import java.io.Serializable;
import java.util.Comparator;

/**
 * The position at which a record starts. Scans start in the middle of a file, so the line number is
 * computed only when a message needs it.
 *
 * @param origin the start of the range of bzip2 blocks that {@code offset} is relative to, or else
 *     0
 */
record FilePosition(InputFile file, long origin, long offset)
    implements Comparable<FilePosition>, Serializable {
  private static final long MAX_BYTES_COUNTED = 1 << 30;

  private static final Comparator<FilePosition> IN_ORDER =
      Comparator.comparing((FilePosition position) -> position.file().name())
          .thenComparingLong(FilePosition::origin)
          .thenComparingLong(FilePosition::offset);

  static FilePosition in(FileRange range, long offset) {
    return new FilePosition(
        range.file(), range.start() > 0 && range.isBzip2Split() ? range.start() : 0, offset);
  }

  @Override
  public int compareTo(FilePosition other) {
    return IN_ORDER.compare(this, other);
  }

  /** Whether at most a byte order mark can precede this position. */
  boolean isAtStart() {
    return origin == 0 && offset <= 3;
  }

  /** Returns the file name and line number, such as {@code visits.csv:12}. */
  String describe(ScanContext context) {
    long earlier = origin == 0 ? 0 : countLines(0, origin, Long.MAX_VALUE, context);
    return file.name() + ":" + (earlier + countLines(origin, Long.MAX_VALUE, offset, context) + 1);
  }

  /**
   * Like {@link #describe}, but reports a byte offset if counting the preceding lines would take
   * too long for a warning.
   */
  String describeCheaply(ScanContext context) {
    return origin + offset <= MAX_BYTES_COUNTED
        ? describe(context)
        : file.name() + ", near byte " + (origin > 0 ? origin : offset) + ",";
  }

  private long countLines(long start, long end, long before, ScanContext context) {
    long count = 0;
    FileRange range = new FileRange(file, RowRange.PLAIN, start, end);
    try (RecordScanner lines = new RecordScanner(range, new FileFormat.Lines(), 0, context)) {
      while (lines.nextBefore(before)) {
        count++;
      }
    }
    return count;
  }
}
