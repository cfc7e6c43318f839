package dev.duroc.format;

import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.Framing;
import dev.duroc.storage.InputFile;
import java.util.Comparator;

/** Where a record starts. Scans start in mid-file, so its line is counted only for a message. */
record FilePosition(InputFile file, long offset) {
  static final Comparator<FilePosition> IN_ORDER =
      Comparator.comparing((FilePosition position) -> position.file().name())
          .thenComparingLong(FilePosition::offset);

  /** Whether there is room for no more than a byte order mark before it. */
  boolean isAtStart() {
    return offset <= 3;
  }

  /** Such as {@code visits.csv:12}. */
  String describe(ScanContext context) {
    long line = 1;
    FileRange before = new FileRange(file, Framing.PLAIN, 0, offset);
    try (RecordScanner lines = new RecordScanner(before, new FileFormat.Lines(), 0, context)) {
      while (lines.next()) {
        line++;
      }
    }
    return file.name() + ":" + line;
  }
}
