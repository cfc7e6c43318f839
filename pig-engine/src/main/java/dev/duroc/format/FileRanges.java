package dev.duroc.format;

import dev.duroc.algebra.FileFormat;
import dev.duroc.storage.InputFile;
import java.util.ArrayList;
import java.util.List;

/** Cuts a file into ranges that tasks can read independently. */
public final class FileRanges {
  private FileRanges() {}

  /** Ranges of about {@code targetBytes} that together hold every record once, in order. */
  public static List<FileRange> of(
      InputFile file, FileFormat format, long targetBytes, ScanContext context) {
    List<FileRange> ranges = new ArrayList<>();
    long start = 0;
    if (file.splittable() && file.size() > targetBytes) {
      for (long cut : cuts(file, format, targetBytes, context)) {
        ranges.add(new FileRange(file, start, cut));
        start = cut;
      }
    }
    ranges.add(new FileRange(file, start, Long.MAX_VALUE));
    return ranges;
  }

  private static List<Long> cuts(
      InputFile file, FileFormat format, long step, ScanContext context) {
    List<Long> cuts = new ArrayList<>();
    if (format instanceof FileFormat.Table table && (table.quoted() || table.header())) {
      // A line break may lie inside quotes, and blank lines may precede the header, which only
      // reading from the start can tell.
      FileRange whole = new FileRange(file, 0, Long.MAX_VALUE);
      try (RecordScanner records = new RecordScanner(whole, format, 0, context)) {
        long next = step;
        while (records.next()) {
          if (records.offset() >= next) {
            cuts.add(records.offset());
            next = records.offset() + step;
          }
        }
      }
    } else {
      for (long cut = step; cut < file.size(); cut += step) {
        cuts.add(cut);
      }
    }
    return cuts;
  }
}
